// Grad-CAM++ (Chattopadhyay et al., 2018).

#ifndef FSL_EVAL_GRAD_CAM_H_
#define FSL_EVAL_GRAD_CAM_H_

#include "fsl/learners/learner.h"

namespace fsl {

// Where each query [1, Q, H, W, 3] supports the logit of its label [Q], for the
// first task of a classifier whose backbone adapts: [Q, H, W], each map scaled
// to [0, 1].
at::Tensor GradCam(const Classifier& classifier, const at::Tensor& queries,
                   const at::Tensor& labels);

}  // namespace fsl

#endif  // FSL_EVAL_GRAD_CAM_H_
