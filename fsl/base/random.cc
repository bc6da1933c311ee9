#include "fsl/base/random.h"

#include <cmath>
#include <numbers>
#include <stdexcept>
#include <unordered_map>

namespace fsl {

double RandomStream::Normal() {
  const double radius = std::sqrt(-2 * std::log(1 - Uniform()));
  return radius * std::cos(2 * std::numbers::pi * Uniform());
}

std::vector<int64_t> RandomStream::Choose(int64_t count, int64_t n) {
  if (count > n) throw std::invalid_argument("Choose: count exceeds n");
  // Fisher-Yates on 0..n-1, storing only the entries that have moved.
  std::unordered_map<int64_t, int64_t> moved;
  const auto at = [&](int64_t i) {
    const auto found = moved.find(i);
    return found == moved.end() ? i : found->second;
  };
  std::vector<int64_t> chosen(count);
  for (int64_t i = 0; i < count; ++i) {
    const int64_t j = i + Below(n - i);
    chosen[i] = at(j);
    moved[j] = at(i);
  }
  return chosen;
}

}  // namespace fsl
