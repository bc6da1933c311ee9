#ifndef FSL_PACKS_PACK_WRITER_H_
#define FSL_PACKS_PACK_WRITER_H_

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "fsl/packs/fingerprint.h"
#include "fsl/packs/pack.h"

namespace fsl {

struct PackImage {
  std::vector<uint8_t> pixels;  // [size, size, 3]
  std::string file;
};

// Streams a pack, a class at a time, into PATH.partial. `path` changes only in
// Finish, in one step. A writer that is dropped removes its partial file, and
// the next writer reuses that of one that was killed.
class PackWriter {
 public:
  // Creates missing folders. Refuses if the disk has no room for `images`
  // images of the side `size`, or if another writer is at work on `path`.
  static absl::StatusOr<std::unique_ptr<PackWriter>> Create(
      const std::filesystem::path& path, int size, int64_t images);

  PackWriter(const PackWriter&) = delete;
  PackWriter& operator=(const PackWriter&) = delete;
  ~PackWriter();

  // The images are stored in the order of their hashes, so neither the order
  // given nor any file's name affects the fingerprint.
  absl::Status AddClass(const std::string& name, Split split,
                        std::span<const PackImage> images);

  // Call it once, last, with the facts that the images do not give: all but the
  // fingerprint, size, classes and files.
  absl::Status Finish(const PackInfo& facts);

 private:
  PackWriter(std::filesystem::path path, int size, std::FILE* file);

  absl::Status Write(const void* data, size_t bytes);

  std::filesystem::path path_;
  int size_;
  std::FILE* file_;
  bool finished_ = false;
  int64_t images_ = 0;
  std::vector<PackClass> classes_;
  std::string files_;
  Fingerprinter fingerprinter_;
};

}  // namespace fsl

#endif  // FSL_PACKS_PACK_WRITER_H_
