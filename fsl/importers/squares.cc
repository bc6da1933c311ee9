#include "fsl/importers/squares.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <future>

#include "fsl/base/status.h"

namespace fsl {
namespace {

RgbImage FromArray(const Item& item) {
  RgbImage image{
      item.width, item.height, {item.bytes.begin(), item.bytes.end()}};
  const size_t pixels = image.pixels.size() / 3;
  for (size_t i = 0; i < pixels && item.form != Item::Form::kRgb; ++i) {
    for (size_t c = 0; c < 3; ++c) {
      image.pixels[3 * i + c] =
          item.bytes[item.form == Item::Form::kBgr ? 3 * i + 2 - c
                                                   : c * pixels + i];
    }
  }
  return image;
}

// A box may reach past the picture's edges.
RgbImage Cut(const RgbImage& image, const Box& box) {
  const int left = std::min(box.left, image.width - 1),
            top = std::min(box.top, image.height - 1);
  RgbImage part{std::min(box.width, image.width - left),
                std::min(box.height, image.height - top),
                {}};
  for (int64_t y = top; y < top + part.height; ++y) {
    const auto row = image.pixels.begin() + 3 * (y * image.width + left);
    part.pixels.insert(part.pixels.end(), row, row + 3 * part.width);
  }
  return part;
}

absl::StatusOr<Square> LoadSquare(const Item& item,
                                  const SquareRecipe& recipe) {
  FSL_ASSIGN_OR_RETURN(
      RgbImage image,
      item.form == Item::Form::kFile
          ? DecodeImage(item.file, recipe.orientation)
      : item.form == Item::Form::kEncoded
          ? DecodeBytes(item.bytes, item.Name(), recipe.orientation)
          : FromArray(item));
  if (item.box.width > 0) image = Cut(image, item.box);
  const int side = std::min(image.width, image.height);
  const ResizeRule rule = ChooseResizeRule(image.width, image.height,
                                           recipe.size, recipe.ready_made_size);
  return Square{ApplyResizeRule(std::move(image), rule, recipe.size).pixels,
                rule, side};
}

// That this process may use.
size_t Cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores)
                                                         : 1;
}

}  // namespace

std::vector<absl::StatusOr<Square>> LoadSquares(std::span<const Item> items,
                                                const SquareRecipe& recipe) {
  std::vector<absl::StatusOr<Square>> squares(items.size());
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t i = next++; i < items.size(); i = next++)
      squares[i] = LoadSquare(items[i], recipe);
  };
  std::vector<std::future<void>> others;
  for (size_t i = 1; i < std::min(Cores(), items.size()); ++i)
    others.push_back(std::async(std::launch::async, work));
  work();
  for (std::future<void>& other : others) other.get();
  return squares;
}

}  // namespace fsl
