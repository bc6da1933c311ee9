#include "fsl/packs/pack_writer.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>
#include <utility>

#include "absl/memory/memory.h"
#include "fsl/base/hash.h"
#include "fsl/base/status.h"
#include "fsl/packs/pack_header.pb.h"
#include "fsl/packs/pack_layout.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

std::string Partial(const fs::path& path) { return path.string() + ".partial"; }

absl::Status Unwritable(const fs::path& path,
                        std::string_view cause = std::strerror(errno)) {
  return absl::FailedPreconditionError(
      absl::StrCat("Cannot write ", path.string(), ": ", cause,
                   ". Free some space or choose another --data_dir."));
}

// Locks `file`, and checks that its last owner has not renamed or removed it.
bool TakeOwnership(int file, const std::string& name) {
  if (flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return false;
  struct stat opened;
  struct stat named;
  return fstat(file, &opened) == 0 && stat(name.c_str(), &named) == 0 &&
         opened.st_ino == named.st_ino;
}

}  // namespace

absl::StatusOr<std::unique_ptr<PackWriter>> PackWriter::Create(
    const fs::path& path, int size, int64_t images) {
  std::error_code error;
  fs::create_directories(fs::absolute(path).parent_path(), error);
  if (error) return Unwritable(path, error.message());
  const std::string partial = Partial(path);
  const int file = open(partial.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
  if (file < 0) return Unwritable(path);
  if (!TakeOwnership(file, partial)) {
    close(file);
    return absl::FailedPreconditionError(
        absl::StrCat("Another import is writing ", path.string(),
                     ". Wait for it, or choose another name."));
  }
  auto writer =
      absl::WrapUnique(new PackWriter(path, size, fdopen(file, "wb")));
  if (ftruncate(file, 0) != 0) return Unwritable(path);

  const uint64_t needed = images * ImageBytes(size);
  const uint64_t available = fs::space(partial, error).available;
  if (available < needed) {
    return Unwritable(path,
                      absl::StrCat("it needs ", needed / 1000000, " MB, and ",
                                   available / 1000000, " MB are free"));
  }
  const PackPreamble placeholder = {.magic = {}};
  FSL_RETURN_IF_ERROR(writer->Write(&placeholder, sizeof placeholder));
  return writer;
}

PackWriter::PackWriter(fs::path path, int size, std::FILE* file)
    : path_(std::move(path)), size_(size), file_(file) {}

PackWriter::~PackWriter() {
  if (!finished_) unlink(Partial(path_).c_str());
  std::fclose(file_);
}

absl::Status PackWriter::AddClass(const std::string& name, Split split,
                                  std::span<const PackImage> images) {
  std::vector<std::pair<std::string, const PackImage*>> by_hash;
  for (const PackImage& image : images) {
    if (std::ssize(image.pixels) != ImageBytes(size_)) {
      return absl::InternalError("PackWriter: an image has the wrong size");
    }
    const std::string_view bytes(
        reinterpret_cast<const char*>(image.pixels.data()),
        image.pixels.size());
    by_hash.emplace_back(Hasher().Add(bytes).Hex(), &image);
  }
  std::ranges::sort(by_hash);
  for (const auto& [hash, image] : by_hash) {
    fingerprinter_.AddImage(image->pixels);
    FSL_RETURN_IF_ERROR(Write(image->pixels.data(), image->pixels.size()));
    files_.append(image->file).push_back('\0');
  }
  classes_.push_back({name, split, images_, std::ssize(images)});
  images_ += std::ssize(images);
  return absl::OkStatus();
}

absl::Status PackWriter::Finish(const PackInfo& facts) {
  PackHeader header;
  header.set_fingerprint(fingerprinter_.Finish(classes_));
  header.set_benchmark(facts.benchmark);
  header.set_size(size_);
  header.mutable_departures()->Assign(facts.departures.begin(),
                                      facts.departures.end());
  header.set_resize_rule(facts.resize_rule);
  header.set_largest_source(facts.largest_source);
  if (facts.range) {
    header.set_low(facts.range->low);
    header.set_high(facts.range->high);
  }
  header.set_files(files_);
  for (const PackClass& each : classes_) {
    PackHeader::Class& stored = *header.add_classes();
    stored.set_name(each.name);
    stored.set_split(static_cast<uint32_t>(each.split));
    stored.set_count(each.count);
  }
  const std::string bytes = header.SerializeAsString();
  FSL_RETURN_IF_ERROR(Write(bytes.data(), bytes.size()));

  PackPreamble preamble;
  preamble.pixel_bytes = images_ * ImageBytes(size_);
  preamble.header_bytes = bytes.size();
  if (std::fseek(file_, 0, SEEK_SET) != 0) return Unwritable(path_);
  FSL_RETURN_IF_ERROR(Write(&preamble, sizeof preamble));
  finished_ = std::fflush(file_) == 0 && fsync(fileno(file_)) == 0 &&
              std::rename(Partial(path_).c_str(), path_.c_str()) == 0;
  return finished_ ? absl::OkStatus() : Unwritable(path_);
}

absl::Status PackWriter::Write(const void* data, size_t bytes) {
  if (std::fwrite(data, 1, bytes, file_) != bytes) return Unwritable(path_);
  return absl::OkStatus();
}

}  // namespace fsl
