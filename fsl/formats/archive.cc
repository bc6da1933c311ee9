#include "fsl/formats/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <glib.h>
#include <unistd.h>

#include <algorithm>
#include <clocale>
#include <memory>

#include "absl/cleanup/cleanup.h"
#include "absl/functional/function_ref.h"
#include "fsl/base/status.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

constexpr int64_t kMaxEntries = 20'000'000;

using Archive = std::unique_ptr<archive, decltype(&archive_read_free)>;

absl::StatusOr<Archive> Open(std::string_view bytes) {
  Archive reader(archive_read_new(), archive_read_free);
  archive_read_support_filter_gzip(reader.get());
  archive_read_support_filter_bzip2(reader.get());
  archive_read_support_filter_xz(reader.get());
  archive_read_support_filter_zstd(reader.get());
  archive_read_support_format_tar(reader.get());
  archive_read_support_format_zip(reader.get());
  // In blocks: given 4 GiB at once, libarchive computes a wrong checksum.
  if (archive_read_open_memory2(reader.get(), bytes.data(), bytes.size(),
                                1 << 20) != ARCHIVE_OK)
    return InputError("no whole zip or tar archive. Download it again.");
  return reader;
}

absl::Status Damaged(archive* reader) {
  const char* cause = archive_error_string(reader);
  return InputError("the archive is damaged, cut short or encrypted",
                    cause != nullptr ? absl::StrCat(" (", cause, ")") : "",
                    ". Download it again.");
}

// By GLib, since conda-forge builds libarchive without iconv.
absl::Status UseUtf8(archive_entry* entry, const std::string& encoding) {
  for (const auto& [get, set] :
       {std::pair(archive_entry_pathname, archive_entry_copy_pathname),
        {archive_entry_hardlink, archive_entry_copy_hardlink}}) {
    const char* name = get(entry);
    if (name == nullptr && get == archive_entry_hardlink) continue;
    g_autoptr(GError) error = nullptr;
    g_autofree char* converted =
        name == nullptr || encoding.empty()
            ? nullptr
            : g_convert(name, -1, "UTF-8", encoding.c_str(), nullptr, nullptr,
                        &error);
    if (error != nullptr && error->code != G_CONVERT_ERROR_ILLEGAL_SEQUENCE &&
        error->code != G_CONVERT_ERROR_PARTIAL_INPUT) {
      return InputError("--encoding=", encoding,
                        " is unknown. `iconv --list` has the names.");
    }
    if (converted != nullptr) {
      // libarchive turns Windows' slashes only in names that it can read.
      set(entry, g_strdelimit(converted, "\\", '/'));
    } else if (name == nullptr || !g_utf8_validate(name, -1, nullptr)) {
      return InputError(
          "the names of its files are not ",
          encoding.empty() ? "UTF-8" : encoding,
          ". Give their encoding, such as --encoding=GBK, CP932 (Japanese), "
          "CP949 (Korean), CP866 (Russian) or CP850 (Western).");
    }
  }
  return absl::OkStatus();
}

absl::Status ForEachEntry(
    std::string_view bytes, const std::string& encoding,
    absl::FunctionRef<absl::Status(archive*, archive_entry*)> visit) {
  // libarchive gives names in the thread's locale, and drops those it cannot.
  const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const absl::Cleanup restore = [before = uselocale(utf8), utf8] {
    uselocale(before);
    if (utf8 != nullptr) freelocale(utf8);
  };
  FSL_ASSIGN_OR_RETURN(const Archive reader, Open(bytes));
  for (int64_t count = 0; count < kMaxEntries; ++count) {
    archive_entry* entry = nullptr;
    const int code = archive_read_next_header(reader.get(), &entry);
    if (code == ARCHIVE_EOF) return absl::OkStatus();
    if (code < ARCHIVE_WARN) return Damaged(reader.get());
    FSL_RETURN_IF_ERROR(UseUtf8(entry, encoding));
    FSL_RETURN_IF_ERROR(visit(reader.get(), entry));
  }
  return InputError("the limit is ", kMaxEntries, " files in an archive.");
}

absl::StatusOr<fs::path> Below(const fs::path& folder, const char* name) {
  const fs::path path = fs::path(name).relative_path().lexically_normal();
  if (path.empty() || *path.begin() == "..") {
    return InputError(name,
                      " would lie outside the archive's folder. Pack it "
                      "again with relative paths.");
  }
  return folder / path;
}

absl::Status Extract(archive* reader, archive_entry* entry,
                     const fs::path& folder) {
  const char* link = archive_entry_hardlink(entry);
  if (link == nullptr && archive_entry_filetype(entry) == AE_IFDIR)
    return absl::OkStatus();
  const char* name = archive_entry_pathname(entry);
  if (link == nullptr && archive_entry_filetype(entry) != AE_IFREG) {
    return InputError(name,
                      " is a symbolic link or a device. Unpack the "
                      "archive yourself, and name its folder.");
  }
  FSL_ASSIGN_OR_RETURN(const fs::path path, Below(folder, name));
  std::error_code error;
  fs::create_directories(path.parent_path(), error);
  if (link != nullptr) {
    FSL_ASSIGN_OR_RETURN(const fs::path first, Below(folder, link));
    fs::copy_file(first, path, fs::copy_options::overwrite_existing, error);
  } else if (archive_entry_size(entry) > (1 << 20) &&
             std::cmp_greater(archive_entry_size(entry),
                              fs::space(folder, error).available)) {
    error = std::make_error_code(std::errc::no_space_on_device);
  } else if (!error) {
    errno = 0;
    const int file =
        open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    const absl::Cleanup closer = [file] { close(file); };
    if (file < 0 || archive_read_data_into_fd(reader, file) != ARCHIVE_OK) {
      if (file >= 0 && errno != ENOSPC && errno != EDQUOT)
        return Damaged(reader);
      error = {errno, std::generic_category()};
    }
  }
  if (!error) return absl::OkStatus();
  return absl::FailedPreconditionError(
      absl::StrCat("cannot unpack ", name, ": ", error.message(),
                   ". Free some space or choose another --data_dir."));
}

}  // namespace

absl::Status Unpack(const fs::path& file, const fs::path& folder,
                    const std::string& encoding) {
  FSL_ASSIGN_OR_RETURN(const Mapping mapped, MapDownload(file));
  return Within(file.string(),
                ForEachEntry(mapped.bytes(), encoding,
                             [&](archive* reader, archive_entry* entry) {
                               return Extract(reader, entry, folder);
                             }));
}

absl::StatusOr<std::map<std::string, std::string>> ReadArchive(
    std::string_view bytes, int64_t max_bytes) {
  std::map<std::string, std::string> files;
  FSL_RETURN_IF_ERROR(
      ForEachEntry(bytes, "", [&](archive* reader, archive_entry* entry) {
        std::string& content = files[archive_entry_pathname(entry)];
        char block[1 << 16];
        for (la_ssize_t size = 1; size > 0; content.append(block, size)) {
          size = archive_read_data(reader, block, sizeof block);
          if (size < 0) return Damaged(reader);
          max_bytes -= size;
          if (max_bytes < 0)
            return InputError("the archive's content passes the limit.");
        }
        return absl::OkStatus();
      }));
  return files;
}

}  // namespace fsl
