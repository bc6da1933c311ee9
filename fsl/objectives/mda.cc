#include "fsl/objectives/mda.h"

#include <ATen/ops/eye.h>

#include <limits>

#include "fsl/nn/functions.h"

namespace fsl {
namespace {

using at::Tensor;

constexpr int64_t kLastHidden = 64;

// log(1 - softmax(v)) for v [B, N], finite even where the softmax rounds to 1.
Tensor LogOfComplement(const Tensor& v) {
  const Tensor others = at::eye(v.size(1), v.options()).eq(0);
  return v.unsqueeze(1)
             .where(others, -std::numeric_limits<double>::infinity())
             .logsumexp(-1) -
         v.logsumexp(-1, /*keepdim=*/true);
}

}  // namespace

void DeclareScorer(const MdaConfig& config, int64_t d, Initializer& init) {
  const int64_t width = config.scorer_width();
  init.Affine("fc1", {width, d});
  init.BatchNorm("bn", width);
  init.Affine("fc2", {width, width});
  init.Affine("fc3", {kLastHidden, width});
  init.Affine("fc4", {1, kLastHidden});
}

Tensor AuxiliaryScores(const MdaConfig& config, const Tensor& queries,
                       const Tensor& prototypes, Layers& layers) {
  const double rate = config.scorer_dropout();
  Tensor x =
      (queries.unsqueeze(1) - prototypes).abs().flatten(0, 1).unsqueeze(0);
  x = layers.Linear("fc1", x);
  x = layers.BatchNorm("bn", x.view({x.size(1), -1, 1, 1})).view_as(x);
  x = layers.Dropout("drop1", x.relu(), rate);
  x = layers.Dropout("drop2", layers.Linear("fc2", x).relu(), rate);
  x = layers.Linear("fc4", layers.Linear("fc3", x).relu());
  return x.view({queries.size(0), prototypes.size(0)});
}

Tensor MddLoss(const Tensor& main, const Tensor& auxiliary, int64_t sources,
               double margin) {
  const Tensor p = main.detach().softmax(-1);
  const Tensor source_disparity =  // eq. 7
      SoftCrossEntropy(auxiliary.slice(0, 0, sources), p.slice(0, 0, sources));
  const Tensor target_disparity =  // eq. 8
      (p.slice(0, sources) * LogOfComplement(auxiliary.slice(0, sources)))
          .sum(-1)
          .mean();
  return margin * source_disparity - target_disparity;
}

double ReversalCoefficient(const MdaConfig& config, double progress) {
  if (progress >= config.reversal_ramp()) return config.reversal();
  return config.reversal() * progress / config.reversal_ramp();
}

}  // namespace fsl
