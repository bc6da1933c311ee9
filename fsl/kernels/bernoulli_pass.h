// The portable kernel of bernoulli.h.

#ifndef FSL_KERNELS_BERNOULLI_PASS_H_
#define FSL_KERNELS_BERNOULLI_PASS_H_

#include <cstdint>

#include "fsl/base/random.h"

namespace fsl {

struct BernoulliMask {
  int64_t sequences, length;
  RandomKey key;
  const int64_t* salt;  // or null
  const double* probability;
  bool* mask;
};

template <typename Where>
void SampleBernoulli(Where where, BernoulliMask draw);

}  // namespace fsl

#endif  // FSL_KERNELS_BERNOULLI_PASS_H_
