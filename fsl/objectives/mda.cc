#include "fsl/objectives/mda.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/softplus.h>

#include <cmath>
#include <limits>

namespace fsl {
namespace {

using at::Tensor;

constexpr char kAdversary[] = "aux.scorer.";
constexpr int64_t kLastHidden = 64;

// log(1 - softmax(v)) for v [B, N], finite even where the softmax rounds to 1.
Tensor LogOfComplement(const Tensor& v) {
  const Tensor others = at::eye(v.size(1), v.options()).eq(0);
  return v.unsqueeze(1)
             .where(others, -std::numeric_limits<double>::infinity())
             .logsumexp(-1) -
         v.logsumexp(-1, /*keepdim=*/true);
}

// f' on all pairs of queries [B, d] and prototypes [N, d], as one batch: [B,
// N].
Tensor AuxiliaryScores(double dropout, const Tensor& queries,
                       const Tensor& prototypes, Layers& layers) {
  Tensor x =
      (queries.unsqueeze(1) - prototypes).abs().flatten(0, 1).unsqueeze(0);
  x = layers.Linear("fc1", x);
  x = layers.BatchNorm("bn", x.view({x.size(1), -1, 1, 1}), kRelu).view_as(x);
  x = layers.Dropout("drop1", x, dropout);
  x = layers.Dropout("drop2", layers.Linear("fc2", x).relu(), dropout);
  x = layers.Linear("fc4", layers.Linear("fc3", x).relu());
  return x.view({queries.size(0), prototypes.size(0)});
}

// CDAN (Long et al., 2018): tell the domains apart by the outer product of
// class probabilities [B, N] and features [B, d]. Each domain counts half.
Tensor CdanLoss(double dropout, const Tensor& logits, const Tensor& features,
                int64_t sources, const Layers& layers) {
  const Tensor p = logits.detach().softmax(-1);
  Tensor x = (p.unsqueeze(2) * features.unsqueeze(1)).flatten(1).unsqueeze(0);
  x = layers.Dropout("drop1", layers.Linear("fc1", x).relu(), dropout);
  x = layers.Dropout("drop2", layers.Linear("fc2", x).relu(), dropout);
  const Tensor is_source = layers.Linear("fc3", x).flatten();
  return (at::softplus(-is_source.slice(0, 0, sources)).mean() +
          at::softplus(is_source.slice(0, sources)).mean()) /
         2;
}

// Stepwise AFN (Xu et al., 2019): each of the features' norms [B] aims at one
// more than it is. The value is always 2, and only the gradient counts.
Tensor AfnLoss(const Tensor& norms, int64_t sources) {
  const Tensor shortfall = (norms - norms.detach() - 1).square();
  return shortfall.slice(0, 0, sources).mean() +
         shortfall.slice(0, sources).mean();
}

}  // namespace

Model InitAdversary(const MdaConfig& config, int64_t d, int64_t source_ways,
                    RandomKey key) {
  Initializer init(key, kAdversary);
  const int64_t width = config.scorer_width();
  if (config.kind() == MdaConfig::MDD) {
    init.Affine("fc1", {width, d});
    init.BatchNorm("bn", width);
    init.Affine("fc2", {width, width});
    init.Affine("fc3", {kLastHidden, width});
    init.Affine("fc4", {1, kLastHidden});
  } else if (config.kind() == MdaConfig::CDAN) {
    const auto xavier = [&](const std::string& layer, int64_t in, int64_t out) {
      init.Normal(layer + ".weight", {out, in}, 2.0 / (in + out));
      init.Constant(layer + ".bias", {out}, 0);
    };
    xavier("fc1", source_ways * d, width);
    xavier("fc2", width, width);
    xavier("fc3", width, 1);
  }
  return init.model();
}

Tensor MdaLoss(const MdaConfig& config, const Model& model,
               const Domains& domains, const Context& context, Loss& loss) {
  const Episode& source = domains.source;
  const int64_t supports = source.support.size(1),
                sources = source.query.size(1);
  const Prediction p = domains.classifier.predict(
      at::cat({source.support, source.query, domains.target_queries}, 1));
  if (config.kind() == MdaConfig::AFN) {
    const Tensor norms = p.features[0].slice(0, supports).norm(2, -1);
    loss.terms.push_back({"feature_norm", norms.detach().mean(), 0});
    return AfnLoss(norms, sources);
  }
  const Tensor features = ReverseGradient(
      p.features, ReversalCoefficient(config, context.progress));
  const Tensor queries = features[0].slice(0, supports);
  const Tensor logits = p.logits[0].slice(0, supports);
  Layers adversary(model, kAdversary, context.OrdinaryPass());
  if (config.kind() == MdaConfig::CDAN) {
    return CdanLoss(config.scorer_dropout(), logits, queries, sources,
                    adversary);
  }
  const Tensor prototypes = ClassMeans(features.slice(1, 0, supports),
                                       source.support_labels, source.ways);
  const Tensor auxiliary = AuxiliaryScores(config.scorer_dropout(), queries,
                                           prototypes[0], adversary);
  loss.Observe(adversary.statistics());
  return MddLoss(logits, auxiliary, sources, config.margin());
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
  const double ceiling = ReversalCeiling(config), ramp = config.reversal_ramp();
  if (ramp > 0 && config.reversal_rise() == MdaConfig::TANH)
    return ceiling * std::tanh(progress / ramp);
  return progress >= ramp ? ceiling : ceiling * progress / ramp;
}

}  // namespace fsl
