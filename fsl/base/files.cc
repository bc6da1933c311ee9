#include "fsl/base/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <system_error>

#include "fsl/base/status.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

std::error_code LastError() { return {errno, std::generic_category()}; }

std::error_code WriteAndSync(int file,
                             absl::Span<const std::string_view> parts) {
  for (std::string_view rest : parts) {
    while (!rest.empty()) {
      const ssize_t written = write(file, rest.data(), rest.size());
      if (written < 0 && errno != EINTR) return LastError();
      if (written > 0) rest.remove_prefix(written);
    }
  }
  return fsync(file) == 0 ? std::error_code() : LastError();
}

}  // namespace

absl::StatusOr<std::string> ReadFile(const fs::path& path, uint64_t max_bytes) {
  std::error_code error;
  const uint64_t size = fs::file_size(path, error);
  if (!error && size > max_bytes) {
    return InputError(path.string(), " has ", size, " bytes, and the limit is ",
                      max_bytes, ". Check that it is the file you meant.");
  }
  if (!error) {
    std::string content(size, '\0');
    if (std::ifstream(path, std::ios::binary).read(content.data(), size)) {
      return content;
    }
    error = LastError();
  }
  return absl::NotFoundError(
      absl::StrCat("Cannot read ", path.string(), ": ", error.message(),
                   ". Check the path and its permissions."));
}

absl::Status WriteFileAtomically(const fs::path& path,
                                 absl::Span<const std::string_view> parts) {
  const std::string partial =
      absl::StrCat(path.string(), ".", getpid(), ".partial");
  std::error_code error;
  fs::create_directories(fs::absolute(path).parent_path(), error);
  if (!error) {
    const int file =
        open(partial.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    error = file < 0 ? LastError() : WriteAndSync(file, parts);
    if (file >= 0) close(file);
  }
  if (!error) fs::rename(partial, path, error);
  if (!error) return absl::OkStatus();
  unlink(partial.c_str());
  return absl::FailedPreconditionError(
      absl::StrCat("Cannot write ", path.string(), ": ", error.message(),
                   ". Free some space or choose a folder that you can write."));
}

}  // namespace fsl
