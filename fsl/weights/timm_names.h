#ifndef FSL_WEIGHTS_TIMM_NAMES_H_
#define FSL_WEIGHTS_TIMM_NAMES_H_

#include "fsl/formats/tensors.h"

namespace fsl {

// Gives a ViT or ResNet of transformers or torchvision the names and shapes
// that it has in timm, under the same prefix. Throws FormatError.
void UseTimmNames(TensorFile& file);

}  // namespace fsl

#endif  // FSL_WEIGHTS_TIMM_NAMES_H_
