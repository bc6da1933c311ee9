#ifndef TESTS_SUPPORT_NOISE_H_
#define TESTS_SUPPORT_NOISE_H_

#include <cstdint>
#include <span>
#include <string_view>

namespace fsl {

// Values in [-1, 1) that depend on the name and the index alone. `noise` in
// tests/oracle/golden.py is the same formula.
inline void FillWithNoise(std::string_view name, std::span<double> values) {
  uint64_t counter = 0xcbf29ce484222325;
  for (const unsigned char c : name) counter = (counter ^ c) * 0x100000001b3;
  for (double& value : values) {
    uint64_t x = counter++;
    for (int round = 0; round < 3; ++round) {
      x *= 0xd6e8feb86659fd93;
      x ^= x >> 32;
    }
    value = static_cast<double>(x >> 11) * 0x1p-52 - 1;
  }
}

}  // namespace fsl

#endif  // TESTS_SUPPORT_NOISE_H_
