// Backbones as tables name them.

#ifndef FSL_CONFIG_BACKBONE_NAME_H_
#define FSL_CONFIG_BACKBONE_NAME_H_

#include <string>

#include "fsl/proto/model_config.pb.h"

namespace fsl {

// Such as "Conv4" or "WRN".
std::string BackboneName(const BackboneConfig& config);

// A label, made true of the backbone that ran, if any: with "Conv4",
// "FEAT (WRN)" becomes "FEAT (Conv4, paper: WRN)".
std::string LabelAsRun(std::string label, const std::string& backbone);

}  // namespace fsl

#endif  // FSL_CONFIG_BACKBONE_NAME_H_
