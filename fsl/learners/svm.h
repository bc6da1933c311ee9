#ifndef FSL_LEARNERS_SVM_H_
#define FSL_LEARNERS_SVM_H_

#include <ATen/core/Tensor.h>

namespace fsl {

// The dual of Crammer and Singer's multi-class SVM: the a [S, N] that minimises
//
//   tr(a' K a) / 2 - sum(Y o a),  where a <= cost Y and each row sums to 0,
//
// for a positive definite kernel K [S, S] and one-hot labels Y [S, N], both
// float64. The solution is exact up to rounding, and differentiable once in K.
// K may have a leading axis of tasks, and then so has a.
at::Tensor SolveSvmDual(const at::Tensor& kernel, const at::Tensor& one_hot,
                        double cost);

}  // namespace fsl

#endif  // FSL_LEARNERS_SVM_H_
