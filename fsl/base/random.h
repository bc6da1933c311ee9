// Counter-based randomness: every draw is a pure function of a key, and is the
// same with any standard library.

#ifndef FSL_BASE_RANDOM_H_
#define FSL_BASE_RANDOM_H_

#include <cstdint>
#include <string_view>
#include <vector>

namespace fsl {

// Names a sequence of random numbers. Forks with different labels are
// independent of each other and of their parent.
class RandomKey {
 public:
  constexpr RandomKey() = default;
  constexpr explicit RandomKey(uint64_t seed) : state_(Mix(seed)) {}

  constexpr RandomKey Fork(uint64_t label) const {
    return RandomKey(state_ ^ Mix(~label * kGolden));
  }
  // `label` must not be empty.
  constexpr RandomKey Fork(std::string_view label) const {
    RandomKey key = Fork(~label.size());
    for (const char c : label) key = key.Fork(static_cast<unsigned char>(c));
    return key;
  }

  // The sequence's element number `counter` (SplitMix64).
  constexpr uint64_t Bits(uint64_t counter) const {
    return Mix(state_ + (counter + 1) * kGolden);
  }
  // The same element, in [0, 1).
  constexpr double Uniform(uint64_t counter) const {
    return static_cast<double>(Bits(counter) >> 11) * 0x1p-53;
  }

  // Element `index` of a random permutation of 0, ..., n - 1, in O(1).
  int64_t Permute(int64_t index, int64_t n) const;

 private:
  static constexpr uint64_t kGolden = 0x9e3779b97f4a7c15;

  static constexpr uint64_t Mix(uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    return x ^ (x >> 31);
  }

  uint64_t state_ = 0;
};

// Reads a key's sequence from its start.
class RandomStream {
 public:
  explicit RandomStream(RandomKey key) : key_(key) {}

  double Uniform() { return key_.Uniform(next_++); }
  double Uniform(double low, double high) {
    return low + (high - low) * Uniform();
  }
  bool Bernoulli(double probability) { return Uniform() < probability; }
  double Normal();
  // An integer in [0, n).
  int64_t Below(int64_t n) { return static_cast<int64_t>(Uniform() * n); }
  // `count` different integers of [0, n) in random order, in O(count).
  std::vector<int64_t> Choose(int64_t count, int64_t n);

 private:
  RandomKey key_;
  uint64_t next_ = 0;
};

}  // namespace fsl

#endif  // FSL_BASE_RANDOM_H_
