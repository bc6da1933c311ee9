// MLMT's meta-knowledge distillation.

#ifndef FSL_OBJECTIVES_MKD_H_
#define FSL_OBJECTIVES_MKD_H_

#include "fsl/learners/learner.h"
#include "fsl/proto/objectives.pb.h"

namespace fsl {

// L_mkd (eq. 16), for two classifiers' predictions of the same queries.
at::Tensor MkdLoss(const MkdConfig& config, const Prediction& teacher,
                   const Prediction& student);

}  // namespace fsl

#endif  // FSL_OBJECTIVES_MKD_H_
