// How FEAT, Unicorn-MAML, FewTURE and timm name their tensors, and what network
// those names and shapes mean.

#ifndef FSL_TRAIN_FOREIGN_NAMES_H_
#define FSL_TRAIN_FOREIGN_NAMES_H_

#include <optional>

#include "fsl/formats/tensors.h"
#include "fsl/proto/config.pb.h"

namespace fsl {

// Renames the tensors, and drops those that only served pre-training. Throws
// FormatError if two get one name.
void UseOurNames(TensorFile& file);

// The input, backbone and learner of a file with our names. Nothing if its
// backbone is none of ours.
std::optional<RunConfig> GuessConfig(const TensorFile& file);

}  // namespace fsl

#endif  // FSL_TRAIN_FOREIGN_NAMES_H_
