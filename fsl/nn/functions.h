// Small formulas that learners, objectives and evaluation share.

#ifndef FSL_NN_FUNCTIONS_H_
#define FSL_NN_FUNCTIONS_H_

#include <ATen/core/Tensor.h>

#include <cstdint>

#include "fsl/base/random.h"

namespace fsl {

// [B] to [B, N], with the type and device of `like`.
at::Tensor OneHot(const at::Tensor& labels, int64_t ways,
                  const at::Tensor& like);

// x [T, S, ...] and labels [S] to [T, N, ...].
at::Tensor ClassMeans(const at::Tensor& x, const at::Tensor& labels,
                      int64_t ways);

// The same x, class by class. Classes with under K rows are filled with zeros.
struct Grouped {
  at::Tensor rows;     // [T, N, K, ...]
  at::Tensor present;  // [N, K]
};
Grouped ByClass(const at::Tensor& x, const at::Tensor& labels, int64_t ways);

// a [T, A, d] and b [T, B, d] to [T, A, B].
at::Tensor SquaredDistances(const at::Tensor& a, const at::Tensor& b);
at::Tensor Cosines(const at::Tensor& a, const at::Tensor& b);

// [n, n], with the type and device of `like`.
at::Tensor Identity(int64_t n, const at::Tensor& like);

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
// With the share `smoothing` of each target spread over the wrong classes.
at::Tensor CrossEntropy(const at::Tensor& logits, const at::Tensor& labels,
                        double smoothing);
at::Tensor Accuracy(const at::Tensor& logits, const at::Tensor& labels);

// The identity, whose gradient is multiplied by -coefficient.
at::Tensor ReverseGradient(const at::Tensor& x, double coefficient);

// Draws that are the same on every device, with the type and device of `like`:
// standard normal, uniform in [-1, 1), and a permutation of 0, ..., n - 1.
at::Tensor Gaussian(RandomKey key, at::IntArrayRef shape,
                    const at::Tensor& like);
at::Tensor Uniform(RandomKey key, at::IntArrayRef shape,
                   const at::Tensor& like);
at::Tensor Permutation(RandomKey key, int64_t n, const at::Tensor& like);

}  // namespace fsl

#endif  // FSL_NN_FUNCTIONS_H_
