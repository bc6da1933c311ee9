#include "fsl/importers/pictures/value_range.h"

#include <algorithm>
#include <cmath>
#include <format>

namespace fsl {
namespace {

// Without `share` of the values at each end.
ValueRange Inner(std::vector<double>& values, double share) {
  const auto outside = static_cast<ptrdiff_t>(share * values.size());
  const auto low = values.begin() + outside, high = values.end() - 1 - outside;
  std::ranges::nth_element(values, low);
  const double lowest = *low;
  std::ranges::nth_element(values, high);
  return {lowest, *high};
}

}  // namespace

ValueRange UsualValues(std::vector<double> values) {
  const ValueRange usual = Inner(values, 0.001);
  // On an even ground, the few other pixels are the picture.
  return usual.low < usual.high ? usual : Inner(values, 0);
}

ValueRange CommonRange(std::span<const ValueRange> pictures) {
  std::vector<double> lows, highs;
  for (const auto& [low, high] : pictures) {
    lows.push_back(low);
    highs.push_back(high);
  }
  const ValueRange used{Inner(lows, 0.01).low, Inner(highs, 0.01).high};
  for (int bits = 8;; ++bits) {
    const double values = std::ldexp(1, bits);
    const double low = used.low < 0 ? -values / 2 : 0;
    if (used.low < low || used.high >= low + values) continue;
    const double width = used.high - used.low;
    return width > 0 && 4 * width < values ? used
                                           : ValueRange{low, low + values - 1};
  }
}

std::string DescribeRange(const ValueRange& range) {
  return std::format(
      "In pictures of more than 8 bits, {} is black and {} white; --range "
      "changes that.",
      range.low, range.high);
}

}  // namespace fsl
