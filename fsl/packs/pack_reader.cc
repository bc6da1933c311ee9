#include "fsl/packs/pack_reader.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <limits>
#include <optional>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "fsl/base/status.h"
#include "fsl/packs/pack_header.pb.h"
#include "fsl/packs/pack_layout.h"

namespace fsl {
namespace {

absl::Status Unusable(const std::filesystem::path& path,
                      std::string_view cause) {
  return absl::DataLossError(
      absl::StrCat(path.string(), " ", cause,
                   ". Copy it again, or import its images with --overwrite."));
}

absl::Status Unreadable(const std::filesystem::path& path) {
  return InputError("Cannot read ", path.string(), ": ", std::strerror(errno),
                    ". Check the path and its permissions.");
}

// Empty unless the header describes exactly the pixels before it.
std::optional<PackInfo> ParseHeader(const uint8_t* pixels,
                                    const PackPreamble& preamble) {
  PackHeader header;
  if (preamble.header_bytes > std::numeric_limits<int>::max() ||
      !header.ParseFromArray(pixels + preamble.pixel_bytes,
                             static_cast<int>(preamble.header_bytes)) ||
      header.size() < 1 || header.size() > kMaxPackSize) {
    return std::nullopt;
  }
  PackInfo info;
  info.fingerprint = header.fingerprint();
  info.benchmark = header.benchmark();
  info.size = header.size();
  info.departures = {header.departures().begin(), header.departures().end()};
  info.resize_rule = header.resize_rule();
  info.largest_source = header.largest_source();
  if (header.has_high()) info.range = {header.low(), header.high()};
  info.files = std::move(*header.mutable_files());
  int64_t images = 0;
  for (const PackHeader::Class& each : header.classes()) {
    if (each.split() >= std::size(kSplits)) return std::nullopt;
    info.classes.push_back(
        {each.name(), kSplits[each.split()], images, each.count()});
    images += each.count();
  }
  const uint64_t bytes = ImageBytes(info.size);
  if (preamble.pixel_bytes % bytes != 0 ||
      std::cmp_not_equal(preamble.pixel_bytes / bytes, images)) {
    return std::nullopt;
  }
  return info;
}

}  // namespace

absl::StatusOr<Pack> OpenPack(const std::filesystem::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return Unreadable(path);
  const absl::Cleanup closer = [file] { close(file); };
  struct stat attributes;
  if (fstat(file, &attributes) != 0) return Unreadable(path);
  const uint64_t length = attributes.st_size;

  constexpr PackPreamble kCurrent;
  PackPreamble preamble = {.magic = {}};
  if (read(file, &preamble, sizeof preamble) < 0) return Unreadable(path);
  if (preamble.magic != kCurrent.magic) return Unusable(path, "is not a pack");
  if (preamble.version > kCurrent.version) {
    return absl::FailedPreconditionError(absl::StrCat(
        path.string(), " is a pack of version ", preamble.version,
        ", and this program reads up to version ", kCurrent.version,
        ". Update fsl, or import its images with --overwrite."));
  }
  const uint64_t expected =
      sizeof preamble + preamble.pixel_bytes + preamble.header_bytes;
  if (length < expected) {
    return Unusable(path, absl::StrCat("is cut short: it has ", length, " of ",
                                       expected, " bytes"));
  }
  if (length > expected || preamble.pixel_bytes > length ||
      preamble.header_bytes > length) {
    return Unusable(path, "is damaged: its length is wrong");
  }

  void* start = mmap(nullptr, length, PROT_READ, MAP_SHARED, file, 0);
  if (start == MAP_FAILED && errno == ENOMEM) {
    return absl::ResourceExhaustedError(absl::StrCat(
        "Cannot map the ", length >> 20, " MiB of ", path.string(),
        ": this process has too little address space. Raise `ulimit -v`, or "
        "the job's limit on virtual memory."));
  }
  if (start == MAP_FAILED) return Unreadable(path);
  std::shared_ptr<const uint8_t> pixels(
      static_cast<const uint8_t*>(start) + sizeof preamble,
      [start, length](const uint8_t*) { munmap(start, length); });
  std::optional<PackInfo> info = ParseHeader(pixels.get(), preamble);
  if (!info) return Unusable(path, "is damaged: its description is wrong");
  return Pack(*std::move(info), std::move(pixels));
}

}  // namespace fsl
