#include "fsl/importers/squares.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <future>
#include <mutex>
#include <utility>

#include "absl/functional/function_ref.h"
#include "fsl/base/files.h"
#include "fsl/base/log.h"
#include "fsl/base/status.h"
#include "fsl/importers/pictures/value_range.h"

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
RgbImage Cut(const RgbImage& image, const BoundingBox& box) {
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

absl::StatusOr<std::string> FileOf(const Item& item) {
  if (item.form == Item::Form::kEncoded) return std::string(item.bytes);
  return ReadFile(item.file, kMaxPictureBytes);
}

absl::StatusOr<RgbImage> Decode(const Item& item, const Decoding& decoding) {
  if (item.width == 0) {
    FSL_ASSIGN_OR_RETURN(const std::string bytes, FileOf(item));
    return DecodeBytes(bytes, item.Name(), decoding);
  }
  if (decoding.bands.empty()) return FromArray(item);
  return absl::FailedPreconditionError(
      item.file + " holds arrays, and --bands is for pictures. Leave it out.");
}

absl::StatusOr<Square> LoadSquare(const Item& item,
                                  const SquareRecipe& recipe) {
  FSL_ASSIGN_OR_RETURN(RgbImage image, Decode(item, recipe.decoding));
  if (item.box.width > 0) image = Cut(image, item.box);
  const int side = std::min(image.width, image.height);
  const ResizeRule rule = ChooseResizeRule(image.width, image.height,
                                           recipe.size, recipe.ready_made_size);
  Square square{{}, rule, side};
  for (const Framing& view : recipe.views)
    std::ranges::copy(ApplyFraming(image, view, recipe.size).pixels,
                      std::back_inserter(square.pixels));
  if (recipe.views.empty())
    square.pixels = ApplyResizeRule(std::move(image), rule, recipe.size).pixels;
  return square;
}

// That this process may use.
size_t Cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores)
                                                         : 1;
}

void OnAllCores(size_t count, absl::FunctionRef<void(size_t)> each) {
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t i = next++; i < count; i = next++) each(i);
  };
  std::vector<std::future<void>> others;
  for (size_t i = 1; i < std::min(Cores(), count); ++i)
    others.push_back(std::async(std::launch::async, work));
  work();
  for (std::future<void>& other : others) other.get();
}

// Nothing if a picture has floating-point pixels.
std::optional<ValueRange> MeasureRange(const Listing& listing,
                                       const std::vector<int>& bands) {
  std::vector<ValueRange> ranges;
  std::mutex mutex;
  for (const auto& [name, listed] : listing.classes) {
    OnAllCores(listed.items.size(), [&](size_t i) {
      std::vector<double> values =
          SampleValues(FileOf(listed.items[i]).value_or(""), bands);
      if (values.empty()) return;
      const ValueRange usual = UsualValues(std::move(values));
      const std::scoped_lock lock(mutex);
      ranges.push_back(usual);
    });
  }
  const auto is_float = [](const ValueRange& r) { return std::isnan(r.low); };
  if (std::ranges::any_of(ranges, is_float)) return std::nullopt;
  // All are damaged then, as decoding them will show.
  if (ranges.empty()) return ValueRange{0, 65535};
  const ValueRange common = CommonRange(ranges);
  const auto is_faint = [&](const ValueRange& r) {
    return 16 * (r.high - r.low) < common.high - common.low;
  };
  if (2 * std::ranges::count_if(ranges, is_faint) > std::ssize(ranges))
    Warn(
        "Most pictures fill under a sixteenth of the set's range. Look at them "
        "with --contact_sheet, and narrow it with --range.");
  return common;
}

}  // namespace

SquareLoader::SquareLoader(const Listing& whole, SquareRecipe recipe)
    : whole_(whole),
      recipe_(std::move(recipe)),
      given_(std::exchange(recipe_.decoding.range, std::nullopt)) {}

std::vector<absl::StatusOr<Square>> SquareLoader::Load(
    std::span<const Item> items) {
  std::vector<absl::StatusOr<Square>> squares(items.size());
  OnAllCores(items.size(),
             [&](size_t i) { squares[i] = LoadSquare(items[i], recipe_); });
  const auto needs_range = [](const absl::StatusOr<Square>& square) {
    return absl::IsOutOfRange(square.status());
  };
  if (has_sought_range_ || std::ranges::none_of(squares, needs_range))
    return squares;
  has_sought_range_ = true;
  recipe_.decoding.range =
      given_ ? given_ : MeasureRange(whole_, recipe_.decoding.bands);
  return Load(items);
}

}  // namespace fsl
