#include "fsl/kernels/bernoulli_pass.h"

#include "fsl/kernels/launch.h"

namespace fsl {
namespace {

struct Sequence {
  RandomKey key;
  double probability;
  bool* mask;
};

struct Sequences {
  FSL_PORTABLE int64_t size() const { return draw.sequences; }
  FSL_PORTABLE Sequence operator[](int64_t i) const {
    const RandomKey key =
        draw.salt == nullptr ? draw.key : draw.key.Fork(*draw.salt);
    return {key.Fork(i), *draw.probability, draw.mask + i * draw.length};
  }

  BernoulliMask draw;
};

}  // namespace

template <typename Where>
void SampleBernoulli(Where where, BernoulliMask draw) {
  ForEach(where, Sequences{draw}, draw.length,
          [] FSL_KERNEL(const Sequence& s, int64_t i) {
            s.mask[i] = s.key.Uniform(i) < s.probability;
          });
}

template void SampleBernoulli(Target, BernoulliMask);

}  // namespace fsl
