#ifndef FSL_WEIGHTS_FOREIGN_SHAPES_H_
#define FSL_WEIGHTS_FOREIGN_SHAPES_H_

#include "fsl/formats/tensors.h"
#include "fsl/proto/config.pb.h"

namespace fsl {

// The input, backbone and learner of a file with our names, as their usual
// programs would set them. `is_libfewshot` tells the two Conv4s apart.
RunConfig GuessConfig(const TensorFile& file, bool is_libfewshot);

}  // namespace fsl

#endif  // FSL_WEIGHTS_FOREIGN_SHAPES_H_
