// The transductive propagation network (Liu et al., 2019), in the form of Wang
// and Deng (2021): labels spread over a graph of all images, each of which has
// a learned length scale.

#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/max_pool2d.h>

#include <algorithm>

#include "fsl/learners/learner.h"
#include "fsl/learners/learners.h"

namespace fsl {
namespace {

using at::Tensor;

constexpr int64_t kEdges = 20;
constexpr double kSpreading = 0.99, kTiny = 1e-16;

// Maps [T, B, C, s, s] to [T, B, 1].
Tensor LengthScales(Layers& layers, const Tensor& maps) {
  Tensor x = JoinModels(maps);
  for (const std::string i : {"1", "2"})
    x = at::max_pool2d(layers.ConvNorm("conv" + i, "bn" + i, x, kRelu), 2, 2,
                       1);
  return layers.Linear(
      "fc2",
      layers.Linear("fc1", SplitModels(x, maps.size(0)).flatten(2)).relu());
}

// (I - alpha S)^-1 Y, for points [T, B, d] and labels Y [B, N].
Tensor Propagate(const Tensor& points, const Tensor& labels) {
  Tensor w =
      (-SquaredDistances(points, points).relu() / (2 * points.size(2))).exp();
  const Tensor nearest = std::get<0>(w.topk(std::min(kEdges, w.size(1)), -1));
  // Copies of a picture tie, and each device would keep another.
  const Tensor edges = w.ge(nearest.slice(-1, -1) * (1 - 1e-9));
  w = w * edges.logical_or(edges.mT());
  const Tensor root = (w.sum(-1, /*keepdim=*/true) + kTiny).rsqrt();
  return SolvePositive(
      Identity(w.size(1), w) - kSpreading * root * w * root.mT(), labels);
}

class Tpn : public Learner {
 public:
  explicit Tpn(const LearnerSpec& spec) : Learner(spec.backbone) {}

  int64_t features() const override { return backbone()->channels(); }

  Encoded Encode(const Model& model, const Tensor& images,
                 const Context& context) const override {
    const Embedding e =
        backbone()->Forward(model, images, context.OrdinaryPass());
    return {e.maps, e.statistics};
  }

  Classifier Fit(const Model& model, const Support& support,
                 const Context& context) const override {
    const int64_t tasks = support.encoded.size(0);
    return {[support, tasks, head = Expand(WithPrefix(model, "head."), tasks),
             pass = context.OrdinaryPass()](const Tensor& queries) {
      const Tensor maps = at::cat(
          {support.encoded, queries.expand({tasks, -1, -1, -1, -1})}, 1);
      Layers layers(head, "head.", pass);
      const Tensor points = maps.mean({3, 4}).to(at::kDouble) /
                            (LengthScales(layers, maps) + kTiny);
      const Tensor labels =
          at::constant_pad_nd(OneHot(support.labels, support.ways, points),
                              {0, 0, 0, queries.size(1)}, 1.0 / support.ways);
      const Tensor logits = Propagate(points, labels)
                                .slice(1, support.labels.size(0))
                                .type_as(maps);
      return Prediction{logits, logits, queries.mean({3, 4}),
                        layers.statistics()};
    }};
  }

 private:
  void Declare(Initializer& head) const override {
    const int64_t c = backbone()->channels(),
                  side = (backbone()->side() / 2 + 1) / 2 + 1;
    head.Affine("conv1", {c, c, 3, 3});
    head.BatchNorm("bn1", c);
    head.Affine("conv2", {1, c, 3, 3});
    head.BatchNorm("bn2", 1);
    head.Affine("fc1", {2 * side * side, side * side});
    head.Affine("fc2", {1, 2 * side * side});
  }
};

const RegisteredLearner kTpn({
    .kind = "TPN",
    .about = "Labels spread over a graph of all images (Liu et al., 2019)",
    .make = Make<Tpn>,
    .transductive = true,
    .spatial = true,
});

}  // namespace
}  // namespace fsl
