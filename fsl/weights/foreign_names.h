// How FEAT, Unicorn-MAML, LibFewShot, FewTURE and the model hubs name their
// tensors, and what network those names and shapes mean.

#ifndef FSL_WEIGHTS_FOREIGN_NAMES_H_
#define FSL_WEIGHTS_FOREIGN_NAMES_H_

#include <string>
#include <string_view>
#include <vector>

#include "fsl/formats/tensors.h"
#include "fsl/proto/config.pb.h"

namespace fsl {

// Whether only a backbone that we know has a tensor of that name.
bool IsOfBackbone(std::string_view name);

struct ForeignNetwork {
  RunConfig config;  // the input, backbone and learner that the tensors suggest
  std::vector<std::string> notes;  // what was taken, and what left out
};

// Finds the backbone under any prefix, gives it and a learner's head our names,
// and drops the rest. Throws FormatError if the network is none of ours.
ForeignNetwork UseOurNames(TensorFile& file);

}  // namespace fsl

#endif  // FSL_WEIGHTS_FOREIGN_NAMES_H_
