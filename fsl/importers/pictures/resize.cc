#include "fsl/importers/pictures/resize.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "absl/strings/str_cat.h"

namespace fsl {
namespace {

constexpr int kWeightBits = 22;

// One output sample: the weights of the inputs first, first + 1, ...
struct Filter {
  int64_t first = 0;
  std::vector<int32_t> weights;
};

int ShorterSide(int size) { return size * 92 / 84; }

// Keys' kernel, for x >= 0.
double Cubic(double x) {
  if (x < 1) return (1.5 * x - 2.5) * x * x + 1;
  return x < 2 ? (((x - 5) * x + 8) * x - 4) * -0.5 : 0;
}

// For the middle `kept` samples of an axis that goes from `in` to `out`.
std::vector<Filter> MakeFilters(int64_t in, int64_t out, int kept,
                                const Framing& framing) {
  const double scale = static_cast<double>(in) / static_cast<double>(out);
  const double widening = std::max(scale, 1.0),
               reach = widening * (framing.bicubic ? 2 : 1);
  const double margin = static_cast<double>(out - kept) / 2;
  const double start =
      framing.rounds_down ? std::floor(margin) : std::nearbyint(margin);
  std::vector<Filter> filters(kept);
  for (int i = 0; i < kept; ++i) {
    const double centre = (start + i + 0.5) * scale;
    const auto first = std::max<int64_t>(std::floor(centre - reach + 0.5), 0);
    const auto end = std::min<int64_t>(std::floor(centre + reach + 0.5), in);
    const auto weight = [&](int64_t j) {
      const double distance = static_cast<double>(j) - centre + 0.5;
      const double x = std::abs(distance * (1 / widening));
      return framing.bicubic ? Cubic(x) : std::max(0.0, 1 - x);
    };
    double sum = 0;
    for (int64_t j = first; j < end; ++j) sum += weight(j);
    filters[i].first = first;
    for (int64_t j = first; j < end; ++j) {
      filters[i].weights.push_back(static_cast<int32_t>(
          std::lround(weight(j) / sum * (1 << kWeightBits))));
    }
  }
  return filters;
}

// Filters each row and transposes: [height, width, 3] -> [filters, height, 3].
RgbImage FilterRows(const RgbImage& image, const std::vector<Filter>& filters) {
  RgbImage result = {image.height, static_cast<int>(filters.size()), {}};
  result.pixels.resize(filters.size() * image.height * 3);
  for (int64_t y = 0; y < image.height; ++y) {
    for (size_t i = 0; i < filters.size(); ++i) {
      const uint8_t* in =
          &image.pixels[(y * image.width + filters[i].first) * 3];
      int32_t sums[3] = {};
      for (const int32_t weight : filters[i].weights) {
        for (int32_t& sum : sums) sum += weight * *in++;
      }
      uint8_t* out = &result.pixels[(i * image.height + y) * 3];
      for (const int32_t sum : sums) {
        *out++ =
            std::clamp((sum + (1 << (kWeightBits - 1))) >> kWeightBits, 0, 255);
      }
    }
  }
  return result;
}

}  // namespace

ResizeRule ChooseResizeRule(int width, int height, int size,
                            int ready_made_size) {
  if (width != height) return ResizeRule::kCentre;
  if (width == size) return ResizeRule::kKeep;
  const bool original = ready_made_size != 0 && width != ready_made_size;
  return original ? ResizeRule::kCentre : ResizeRule::kWhole;
}

std::string DescribeResizeRule(ResizeRule rule, int size) {
  if (rule == ResizeRule::kKeep) return "unchanged";
  if (rule == ResizeRule::kWhole) {
    return absl::StrCat("antialiased bilinear to ", size);
  }
  return absl::StrCat("antialiased bilinear to a shorter side of ",
                      ShorterSide(size), ", then the centre ", size);
}

RgbImage ApplyResizeRule(RgbImage image, ResizeRule rule, int size) {
  if (rule == ResizeRule::kKeep) return image;
  const bool whole = rule == ResizeRule::kWhole;
  return ApplyFraming(std::move(image),
                      {whole ? size : ShorterSide(size), whole}, size);
}

RgbImage ApplyFraming(RgbImage image, const Framing& framing, int size) {
  const int shorter = std::min(image.width, image.height);
  const auto scaled = [&](int64_t side) {
    return framing.stretches ? framing.outer : framing.outer * side / shorter;
  };
  const int64_t width = scaled(image.width);
  std::vector<Filter> down =
      MakeFilters(image.height, scaled(image.height), size, framing);
  // Only the rows that the centre needs are filtered across.
  const int64_t top = down.front().first;
  const int64_t bottom = down.back().first + std::ssize(down.back().weights);
  image.pixels.resize(bottom * image.width * 3);
  image.pixels.erase(image.pixels.begin(),
                     image.pixels.begin() + top * image.width * 3);
  image.height = static_cast<int>(bottom - top);
  for (Filter& filter : down) filter.first -= top;
  std::vector<Filter> across = MakeFilters(image.width, width, size, framing);
  if (framing.mirrors) std::ranges::reverse(across);
  return FilterRows(FilterRows(image, across), down);
}

}  // namespace fsl
