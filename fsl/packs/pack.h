// A data set as training reads it: square RGB bytes, grouped by class.

#ifndef FSL_PACKS_PACK_H_
#define FSL_PACKS_PACK_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace fsl {

enum class Split : uint8_t { kTrain, kVal, kTest };

inline constexpr Split kSplits[] = {Split::kTrain, Split::kVal, Split::kTest};

// "train", "val" or "test".
const char* SplitName(Split split);

// A class's images have the numbers first, ..., first + count - 1.
struct PackClass {
  std::string name;
  Split split = Split::kTrain;
  int64_t first = 0;
  int64_t count = 0;
};

struct ValueRange {
  double low = 0, high = 0;
};

struct PackInfo {
  // Depends on the pixels, the classes and the split, and on nothing else.
  std::string fingerprint;
  // Such as "mini_imagenet"; empty for a user's own classes.
  std::string benchmark;
  // The side of every stored image.
  int size = 0;
  // How the files became squares, in words.
  std::string resize_rule;
  // The largest shorter side among the files that were imported.
  int largest_source = 0;
  std::vector<PackClass> classes;
  // What the import left out or changed, each a sentence. Runs record them as
  // departures.
  std::vector<std::string> departures;
  // The values that became black and white in pictures of more than 8 bits.
  std::optional<ValueRange> range;
  // Each image's file within the source, and a zero byte after each. Empty if
  // the pack has no names.
  std::string files;
};

// The bytes of one image whose side is `size`.
constexpr int64_t ImageBytes(int64_t size) { return size * size * 3; }

// Immutable and cheap to copy; copies share the pixels.
class Pack {
 public:
  Pack(PackInfo info, std::shared_ptr<const uint8_t> pixels);

  const PackInfo& info() const { return *info_; }
  int64_t images() const;
  std::vector<PackClass> Classes(Split split) const;
  // [size, size, 3].
  std::span<const uint8_t> Pixels(int64_t image) const;
  // One for each image; empty where it is unknown.
  std::vector<std::string_view> Files() const;

 private:
  std::shared_ptr<const PackInfo> info_;
  std::shared_ptr<const uint8_t> pixels_;
};

}  // namespace fsl

#endif  // FSL_PACKS_PACK_H_
