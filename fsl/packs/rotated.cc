#include "fsl/packs/rotated.h"

#include <algorithm>
#include <vector>

#include "fsl/base/status.h"

namespace fsl {
namespace {

constexpr int64_t kMaxBytes = int64_t{2} << 30;

void TurnClockwise(const uint8_t* from, int64_t size, uint8_t* to) {
  for (int64_t y = 0; y < size; ++y) {
    for (int64_t x = 0; x < size; ++x)
      to = std::copy_n(from + 3 * ((size - 1 - x) * size + y), 3, to);
  }
}

}  // namespace

absl::StatusOr<Pack> WithRotatedClasses(const Pack& pack) {
  PackInfo info = pack.info();
  const int64_t bytes = ImageBytes(info.size);
  if (4 * pack.images() * bytes > kMaxBytes) {
    return InputError(
        "input.rotated_classes needs a pack of at most 512 MiB. Import it with "
        "a smaller --size, such as Omniglot's usual 28.");
  }
  const auto pixels =
      std::make_shared<std::vector<uint8_t>>(4 * pack.images() * bytes);

  const std::vector<std::string_view> files = pack.Files();
  info.classes.clear();
  info.files.clear();
  for (const auto& [name, split, first, count] : pack.info().classes) {
    for (int turns = 0; turns < 4; ++turns) {
      const int64_t start = 4 * first + turns * count;
      info.classes.push_back(
          {turns == 0 ? name : absl::StrCat(name, ", ", 90 * turns, " degrees"),
           split, start, count});
      for (int64_t i = 0; i < count; ++i) {
        uint8_t* image = pixels->data() + (start + i) * bytes;
        info.files.append(files[first + i]).push_back('\0');
        if (turns == 0) {
          std::ranges::copy(pack.Pixels(first + i), image);
        } else {
          TurnClockwise(image - count * bytes, info.size, image);
        }
      }
    }
  }

  return Pack(info, std::shared_ptr<const uint8_t>(pixels, pixels->data()));
}

}  // namespace fsl
