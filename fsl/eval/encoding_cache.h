#ifndef FSL_EVAL_ENCODING_CACHE_H_
#define FSL_EVAL_ENCODING_CACHE_H_

#include <cstdint>
#include <functional>
#include <set>
#include <span>
#include <unordered_map>

#include "absl/status/status.h"
#include "fsl/data/loader.h"
#include "fsl/learners/learner.h"

namespace fsl {

// Hears the share of the work that is done. An error stops the work.
using Tick = std::function<absl::Status(double done)>;

inline constexpr int64_t kCacheBytes = int64_t{2} << 30;

// Unaugmented images as a learner encodes them at test. The constructor's
// arguments must outlive it.
class EncodingCache {
 public:
  EncodingCache(const Learner& learner, const Model& model,
                const Loader& loader)
      : learner_(learner), model_(model), loader_(loader) {}

  // Encodes and keeps `images`, as many as fit in `bytes`, or none if the
  // learner adapts its backbone.
  absl::Status Fill(const std::set<int64_t>& images, int64_t bytes,
                    const Tick& tick);

  // [1, B, ...]. Encodes afresh the images that it does not hold.
  at::Tensor Get(std::span<const int64_t> images) const;

 private:
  at::Tensor Encode(std::span<const int64_t> images) const;

  const Learner& learner_;
  const Model& model_;
  const Loader& loader_;
  std::unordered_map<int64_t, at::Tensor> held_;
};

}  // namespace fsl

#endif  // FSL_EVAL_ENCODING_CACHE_H_
