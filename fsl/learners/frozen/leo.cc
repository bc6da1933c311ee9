// Latent embedding optimisation (Rusu et al., 2019): gradient steps on a code
// for each class, and then on the class weights that it decodes to. It takes
// features of length 1.

#include <ATen/ops/broadcast_tensors.h>
#include <ATen/ops/cat.h>

#include <cmath>

#include "fsl/learners/learner.h"
#include "fsl/learners/learners.h"
#include "fsl/nn/inner_loop.h"
#include "fsl/proto/rivals.pb.h"

namespace fsl {
namespace {

using at::Tensor;

// Its authors set no such limit, and skip the steps that overflow.
constexpr double kMostLog = 3;

// A draw from the Gaussian whose means and log deviations are the two halves of
// `both`; at test, its mean.
struct LeoDraw {
  LeoDraw(const Tensor& both, double offset, const Context& context) {
    const std::vector<Tensor> halves = both.chunk(2, -1);
    value = halves[0];
    if (!context.training) return;
    const Tensor deviation =
        (halves[1].clamp_max(kMostLog).exp() - (1 - offset)).clamp_min(1e-10);
    const Tensor noise = Gaussian(context.key, value.sizes(), value);
    value = value + deviation * noise;
    kl = ((value.square() - noise.square()) / 2 - deviation.log()).mean();
  }

  Tensor value;
  Tensor kl;  // from the standard normal, estimated by this draw
};

// Each class's Gaussian [T, N, 2 latents], from all pairs of supports.
Tensor EncodeClasses(const Layers& layers, const Support& support,
                     double dropout) {
  const Tensor h = layers.Linear(
      "encoder",
      layers.Dropout("encoder", UnitLength(support.encoded), dropout));
  const std::vector<Tensor> sides =
      at::broadcast_tensors({h.unsqueeze(2), h.unsqueeze(1)});
  Tensor x = at::cat(sides, -1);
  x = layers.Linear("relation2", layers.Linear("relation1", x).relu()).relu();
  return ClassMeans(layers.Linear("relation3", x.mean(2)), support.labels,
                    support.ways);
}

// How far the rows of w [1, k, n] are from orthogonal.
Tensor Correlation(const Tensor& w) {
  return (Cosines(w, w) - Identity(w.size(1), w)).square().mean();
}

class Leo : public Learner {
 public:
  explicit Leo(const LearnerSpec& spec)
      : Learner(spec.backbone),
        config_(spec.config.GetExtension(LeoConfig::leo)) {}

  Classifier Fit(const Model& model, const Support& support,
                 const Context& context) const override {
    const Model head = WithPrefix(model, "head.");
    const Layers layers(head, "head.", context.OrdinaryPass());
    const auto decode = [&](const Tensor& code, int step) {
      return LeoDraw(layers.Linear("decoder", code),
                     std::sqrt(2.0 / (support.ways + features())),
                     context.Fork("decoder").Fork(step))
          .value;
    };
    // Steps on `start` at learned rates. The loss is the sum of the classes'
    // means.
    const auto descend = [&](const Tensor& start, const std::string& rates,
                             const auto& weights_of) {
      const InnerProblem problem{
          [&](const Model& inner, const Weights& /*data*/, int step) {
            const Tensor x =
                layers.Dropout(c10::str(rates, step),
                               UnitLength(support.encoded), config_.dropout());
            const Tensor logits =
                x.matmul(weights_of(inner.weights.at("x"), step).mT());
            return InnerLoss{x.size(0) * support.ways *
                             CrossEntropy(logits, support.labels)};
          }};
      const InnerUpdate update = [&](const InnerStep& s) {
        return Weights{{"x", s.weights.at("x") - layers.Parameter(rates) *
                                                     s.gradients.at("x")}};
      };
      return Descend({{{"x", start}}}, {}, problem,
                     {config_.steps(), 0, true, update})
          .weights.at("x");
    };

    const LeoDraw start(EncodeClasses(layers, support, config_.dropout()), 0,
                        context.Fork("code"));
    const Tensor code = descend(start.value, "code_rates", decode);
    const Tensor weights =
        descend(decode(code, config_.steps()), "weight_rates",
                [](const Tensor& w, int /*step*/) { return w; });
    Classifier classifier{[head, weights, pass = layers.pass(),
                           dropout = config_.dropout()](const Tensor& queries) {
      return Scored(Layers(head, "head.", pass)
                        .Dropout("query", UnitLength(queries), dropout)
                        .matmul(weights.mT()),
                    queries);
    }};
    if (!context.training) return classifier;
    const Tensor penalty =
        config_.kl() * start.kl +
        config_.drift() * (start.value - code.detach()).square().mean() +
        config_.orthogonality() *
            Correlation(layers.Parameter("decoder.weight").mT());
    classifier.loss = [penalty](const Prediction& p, const Tensor& labels) {
      return CrossEntropy(p.logits, labels) + penalty;
    };
    return classifier;
  }

 private:
  void Declare(Initializer& head) const override {
    const int64_t d = features(), k = config_.latents();
    head.Glorot("encoder", d, k);
    for (const char* layer : {"relation1", "relation2", "relation3"})
      head.Glorot(layer, 2 * k, 2 * k);
    head.Glorot("decoder", k, 2 * d);
    head.Constant("code_rates", {k}, config_.rate());
    head.Constant("weight_rates", {d}, 0.001);
  }

  LeoConfig config_;
};

const RegisteredLearner kLeo({
    .kind = "LEO",
    .about =
        "Gradient steps on a code for the class weights (Rusu et al., 2019)",
    .make = Make<Leo>,
    .most_supports = 500,
});

}  // namespace
}  // namespace fsl
