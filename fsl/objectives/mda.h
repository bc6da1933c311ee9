// MLMT's meta-domain adaptation: the margin disparity discrepancy with its
// auxiliary scorer f', and the two alternatives of its Table 2. N is the number
// of source classes.

#ifndef FSL_OBJECTIVES_MDA_H_
#define FSL_OBJECTIVES_MDA_H_

#include <cstdint>

#include "fsl/objectives/objective.h"
#include "fsl/proto/objectives.pb.h"

namespace fsl {

// The weights, under "aux.", of f' (section 4.1) or CDAN's discriminator, for
// features of size `d`.
Model InitAdversary(const MdaConfig& config, int64_t d, int64_t source_ways,
                    RandomKey key);

// One task's source and target, encoded.
struct Domains {
  const Episode& source;
  const Classifier& classifier;  // the source's
  const at::Tensor& target_queries;
};

// L_mda. An adversary minimises it; through the reversal, the backbone
// maximises it. What is worth keeping besides goes to `loss`.
at::Tensor MdaLoss(const MdaConfig& config, const Model& model,
                   const Domains& domains, const Context& context, Loss& loss);

// -D (eqs. 5, 7 and 8), which is never negative. `main` holds the logits of the
// source's classifier, which count as constants, and `auxiliary` those of f'.
// Both are [B, N], with the `sources` source queries first.
at::Tensor MddLoss(const at::Tensor& main, const at::Tensor& auxiliary,
                   int64_t sources, double margin);

inline double ReversalCeiling(const MdaConfig& config) {
  return config.kind() == MdaConfig::CDAN && !config.has_reversal()
             ? 1
             : config.reversal();
}

// The gradient reversal's coefficient when the share `progress` of the run is
// done.
double ReversalCoefficient(const MdaConfig& config, double progress);

}  // namespace fsl

#endif  // FSL_OBJECTIVES_MDA_H_
