// Exact t-SNE (van der Maaten and Hinton, 2008), for the few points of an
// episode.

#ifndef FSL_EVAL_TSNE_H_
#define FSL_EVAL_TSNE_H_

#include <ATen/core/Tensor.h>

#include "fsl/base/random.h"

namespace fsl {

// The joint probabilities P [B, B] of points x [B, d].
at::Tensor TsneAffinities(const at::Tensor& x, double perplexity);

// The gradient of KL(P || Q) by the map y [B, 2].
at::Tensor TsneGradient(const at::Tensor& p, const at::Tensor& y);

// The map [B, 2], in float64. The perplexity is 30, or a third of the points if
// that is less.
at::Tensor Tsne(const at::Tensor& x, RandomKey key);

}  // namespace fsl

#endif  // FSL_EVAL_TSNE_H_
