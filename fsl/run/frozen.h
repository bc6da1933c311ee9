// A frozen backbone's features, computed once.

#ifndef FSL_RUN_FROZEN_H_
#define FSL_RUN_FROZEN_H_

#include "absl/status/statusor.h"
#include "fsl/eval/encoding_cache.h"
#include "fsl/run/execute.h"

namespace fsl {

// Whether a frozen backbone's pooled features are all that the learner needs.
bool ReadsFrozenFeatures(const RunConfig& config);

// A loader of `classes` that holds their features, if the learner reads such
// and they fit in kCacheBytes. The store keeps them for later runs.
absl::StatusOr<Loader> FrozenLoader(const Job& job, const Model& model,
                                    const std::vector<PackClass>& classes,
                                    const Tick& tick);

// The mean feature of each of the loader's classes: [1, classes, d].
absl::StatusOr<at::Tensor> MeanFeatures(const Backbone& backbone,
                                        const Model& model,
                                        const Loader& loader, const Tick& tick);

}  // namespace fsl

#endif  // FSL_RUN_FROZEN_H_
