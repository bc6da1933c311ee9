#include "fsl/kernels/coin_pass.h"

#include "fsl/kernels/launch.h"

namespace fsl {
namespace {

struct Sequence {
  RandomKey key;
  double probability;
  bool* coins;
};

struct Sequences {
  FSL_PORTABLE int64_t size() const { return toss.sequences; }
  FSL_PORTABLE Sequence operator[](int64_t i) const {
    const RandomKey key =
        toss.salt == nullptr ? toss.key : toss.key.Fork(*toss.salt);
    return {key.Fork(i), *toss.probability, toss.coins + i * toss.length};
  }

  Toss toss;
};

}  // namespace

template <typename Where>
void TossCoins(Where where, Toss toss) {
  ForEach(where, Sequences{toss}, toss.length,
          [] FSL_KERNEL(const Sequence& s, int64_t i) {
            s.coins[i] = s.key.Uniform(i) < s.probability;
          });
}

template void TossCoins(Target, Toss);

}  // namespace fsl
