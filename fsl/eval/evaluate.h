#ifndef FSL_EVAL_EVALUATE_H_
#define FSL_EVAL_EVALUATE_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/data/loader.h"
#include "fsl/eval/encoding_cache.h"
#include "fsl/learners/learner.h"
#include "fsl/tracking/records.h"

namespace fsl {

struct Evaluation {
  EpisodeConfig shape;
  int episodes = 0;
  // Episode i is drawn from key.Fork(i), whatever the learner.
  RandomKey key;
  // The learner is fitted to each of this many augmented copies of the
  // supports.
  int views = 1;
  AugmentConfig augment;
  // Training steps that the weights have had.
  int64_t step = 0;
  // Whether it is an error if every episode's queries all get one class. Early
  // in training that may still pass.
  bool refuse_collapse = true;
  // Memory for encoded images, so that each is encoded once. With 0, the plain
  // reference, every episode encodes its own.
  int64_t cache_bytes = int64_t{2} << 30;
};

// LLC's Algorithm 1, which with one plain view is ordinary testing. Gives each
// episode's "accuracy" and, with several views, its "consistency". A model that
// has diverged or collapsed gives kAborted and no figure.
absl::StatusOr<std::vector<EpisodeMetric>> Evaluate(
    const Learner& learner, const Model& model, const Loader& loader,
    const Evaluation& evaluation, const Tick& tick);

}  // namespace fsl

#endif  // FSL_EVAL_EVALUATE_H_
