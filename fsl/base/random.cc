#include "fsl/base/random.h"

#include <bit>
#include <cmath>
#include <numbers>
#include <stdexcept>
#include <unordered_map>

namespace fsl {

int64_t RandomKey::Permute(int64_t index, int64_t n) const {
  // A Feistel network permutes the next power of four; walking its cycle until
  // it comes back under n permutes 0, ..., n - 1.
  const int half = (std::bit_width(static_cast<uint64_t>(n)) + 1) / 2;
  const uint64_t mask = (uint64_t{1} << half) - 1;
  uint64_t x = index;
  do {
    for (uint64_t round = 0; round < 8; ++round) {
      const uint64_t low = x & mask;
      x = (low << half) | (((x >> half) ^ Bits(8 * low + round)) & mask);
    }
  } while (x >= static_cast<uint64_t>(n));
  return static_cast<int64_t>(x);
}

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
