// Small formulas that learners, objectives and evaluation share.

#ifndef FSL_NN_FUNCTIONS_H_
#define FSL_NN_FUNCTIONS_H_

#include <ATen/core/Tensor.h>

#include <cstdint>

namespace fsl {

// [B] to [B, N], with the type and device of `like`.
at::Tensor OneHot(const at::Tensor& labels, int64_t ways,
                  const at::Tensor& like);

// x [T, S, ...] and labels [S] to [T, N, ...].
at::Tensor ClassMeans(const at::Tensor& x, const at::Tensor& labels,
                      int64_t ways);

// a [T, A, d] and b [T, B, d] to [T, A, B].
at::Tensor SquaredDistances(const at::Tensor& a, const at::Tensor& b);

// a^-1 b, for positive definite a [..., n, n]. Gives NaN for NaN.
at::Tensor SolvePositive(const at::Tensor& a, const at::Tensor& b);

// Along the last axis. Zero stays zero and has a finite gradient.
at::Tensor UnitLength(const at::Tensor& x);

// Less its mean along the last axis.
at::Tensor Centred(const at::Tensor& x);

// Both along the last axis, which they remove: the cosine, and KL(p || q) from
// the logarithms of the probabilities.
at::Tensor Cosine(const at::Tensor& a, const at::Tensor& b);
at::Tensor KlDivergence(const at::Tensor& log_p, const at::Tensor& log_q);

// The mean over all rows of -sum_j target_j log softmax(logits)_j.
at::Tensor SoftCrossEntropy(const at::Tensor& logits, const at::Tensor& target);

// For logits [T, B, N] and labels [B], the mean over T and B.
at::Tensor CrossEntropy(const at::Tensor& logits, const at::Tensor& labels);
at::Tensor Accuracy(const at::Tensor& logits, const at::Tensor& labels);

// The identity, whose gradient is multiplied by -coefficient.
at::Tensor ReverseGradient(const at::Tensor& x, double coefficient);

}  // namespace fsl

#endif  // FSL_NN_FUNCTIONS_H_
