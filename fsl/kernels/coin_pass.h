// The portable kernel of coins.h.

#ifndef FSL_KERNELS_COIN_PASS_H_
#define FSL_KERNELS_COIN_PASS_H_

#include <cstdint>

#include "fsl/base/random.h"

namespace fsl {

struct Toss {
  int64_t sequences, length;
  RandomKey key;
  const int64_t* salt;  // or null
  const double* probability;
  bool* coins;
};

template <typename Where>
void TossCoins(Where where, Toss toss);

}  // namespace fsl

#endif  // FSL_KERNELS_COIN_PASS_H_
