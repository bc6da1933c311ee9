#ifndef FSL_EVAL_EVALUATE_H_
#define FSL_EVAL_EVALUATE_H_

#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/eval/test_episodes.h"  // IWYU pragma: export
#include "fsl/tracking/records.h"

namespace fsl {

// For each name, a value for each episode that is done.
using EpisodeScores = std::map<std::string, std::vector<double>>;

// LLC's Algorithm 1, which with one plain view is ordinary testing. Gives each
// episode's "accuracy", perhaps its "accuracy_uneven", and, with several views,
// its Consistencies. A model that has diverged or collapsed gives kAborted and
// no figure. It goes on from `so_far`, if given, which is up to date at every
// tick.
absl::StatusOr<std::vector<EpisodeMetric>> Evaluate(
    const Learner& learner, const Model& model, const Loader& loader,
    const Evaluation& evaluation, const Tick& tick,
    EpisodeScores* so_far = nullptr);

}  // namespace fsl

#endif  // FSL_EVAL_EVALUATE_H_
