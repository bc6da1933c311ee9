#include "fsl/formats/bytes.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"

namespace fsl {

absl::StatusOr<Mapping> Mapping::Make(int file, size_t size, int protection,
                                      int flags, const std::string& failure) {
  Mapping mapping;
  if (size == 0) return mapping;
  void* start = mmap(nullptr, size, protection, flags, file, 0);
  if (start == MAP_FAILED) return InputError(failure, std::strerror(errno));
  mapping.size_ = size;
  mapping.data_.reset(static_cast<char*>(start),
                      [size](char* data) { munmap(data, size); });
  return mapping;
}

absl::StatusOr<Mapping> Mapping::OfFile(const std::filesystem::path& path) {
  const std::string failure = "Cannot read " + path.string() + ": ";
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  const absl::Cleanup closer = [file] { close(file); };
  struct stat status = {};
  if (file < 0 || fstat(file, &status) != 0 || !S_ISREG(status.st_mode)) {
    return InputError(failure,
                      file < 0 ? std::strerror(errno) : "it is no file",
                      ". Check the path and its permissions.");
  }
  return Make(file, status.st_size, PROT_READ, MAP_PRIVATE, failure);
}

absl::StatusOr<Mapping> Mapping::Room(size_t size,
                                      const std::filesystem::path& folder) {
  if (folder.empty()) {
    return Make(-1, size, PROT_READ | PROT_WRITE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, "No memory: ");
  }
  const std::string failure = "Cannot write in " + folder.string() + ": ";
  std::string name = folder / "roomXXXXXX";
  const int file = mkstemp(name.data());
  const absl::Cleanup closer = [file] { close(file); };
  if (file < 0 || unlink(name.c_str()) != 0 || ftruncate(file, size) != 0)
    return InputError(failure, std::strerror(errno));
  return Make(file, size, PROT_READ | PROT_WRITE, MAP_SHARED, failure);
}

std::string FailedDownload(std::string_view bytes) {
  const std::string start = absl::AsciiStrToLower(
      absl::StripLeadingAsciiWhitespace(bytes.substr(0, 200)));
  if (bytes.empty()) return "is empty";
  if (start.starts_with("version https://git-lfs"))
    return "is a Git LFS pointer, not the data (`git lfs pull` fetches that)";
  for (const char* sign : {"<!doctype html", "<html", "<head", "<?xml"}) {
    if (start.starts_with(sign))
      return "is a web page, not the data (the download failed)";
  }
  return "";
}

absl::StatusOr<Mapping> MapDownload(const std::filesystem::path& path) {
  FSL_ASSIGN_OR_RETURN(Mapping file, Mapping::OfFile(path));
  const std::string fault = FailedDownload(file.bytes());
  if (fault.empty()) return file;
  return InputError(path.string(), " ", fault, ". Download it again.");
}

}  // namespace fsl
