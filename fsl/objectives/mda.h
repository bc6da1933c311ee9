// MLMT's meta-domain adaptation: the auxiliary scorer f' and the margin
// disparity discrepancy. N is the number of source classes.

#ifndef FSL_OBJECTIVES_MDA_H_
#define FSL_OBJECTIVES_MDA_H_

#include <cstdint>

#include "fsl/nn/initializer.h"
#include "fsl/nn/layers.h"
#include "fsl/proto/objective_config.pb.h"

namespace fsl {

// The layers of f' (section 4.1), for features of size `d`.
void DeclareScorer(const MdaConfig& config, int64_t d, Initializer& init);

// f' on all pairs of queries [B, d] and prototypes [N, d], as one batch: [B,
// N].
at::Tensor AuxiliaryScores(const MdaConfig& config, const at::Tensor& queries,
                           const at::Tensor& prototypes, Layers& layers);

// L_mda = -D (eqs. 5, 7 and 8), which is never negative. `main` holds the
// logits of the source's classifier, which count as constants, and `auxiliary`
// those of f'. Both are [B, N], with the `sources` source queries first.
at::Tensor MddLoss(const at::Tensor& main, const at::Tensor& auxiliary,
                   int64_t sources, double margin);

// The gradient reversal's coefficient when the share `progress` of the run is
// done.
double ReversalCoefficient(const MdaConfig& config, double progress);

}  // namespace fsl

#endif  // FSL_OBJECTIVES_MDA_H_
