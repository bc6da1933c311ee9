// SNAIL (Mishra et al., 2018) reads the labelled supports and then a query,
// with causal attention and temporal convolutions, each of which appends its
// output.
//
// No support sees the query. So the sequence [T, S + Q, c] holds the supports
// once, and then every query, each as if it stood at place S.

#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>

#include <array>
#include <cmath>

#include "fsl/learners/learner.h"
#include "fsl/learners/learners.h"
#include "fsl/proto/rivals.pb.h"

namespace fsl {
namespace {

using at::Tensor;

Tensor Attend(const Layers& layers, const std::string& name, const Tensor& x,
              const Tensor& places) {
  const Tensor keys = layers.Linear(name + ".key", x);
  const Tensor sees =
      places.unsqueeze(1).gt(places).logical_or(Identity(x.size(1), x));
  const Tensor affinity = layers.Linear(name + ".query", x).matmul(keys.mT()) /
                          std::sqrt(keys.size(2));
  return at::cat({x, affinity.where(sees, -INFINITY)
                         .softmax(-1)
                         .matmul(layers.Linear(name + ".value", x))},
                 -1);
}

// Gated, on each place and the one `dilation` before it.
Tensor ConvolveInTime(const Layers& layers, const std::string& name,
                      const Tensor& x, const Tensor& places, int64_t dilation) {
  const Tensor before = at::constant_pad_nd(x, {0, 0, 1, 0})
                            .index_select(1, (places - dilation + 1).relu());
  const std::vector<Tensor> y =
      layers.Linear(name, at::cat({before, x}, -1)).chunk(2, -1);
  return at::cat({x, y[0].tanh() * y[1].sigmoid()}, -1);
}

class Snail : public Learner {
 public:
  explicit Snail(const LearnerSpec& spec)
      : Learner(spec.backbone),
        config_(spec.config.GetExtension(SnailConfig::snail)),
        ways_(spec.ways),
        depth_(std::ceil(std::log2(spec.ways * spec.shots + 1))) {}

  Classifier Fit(const Model& model, const Support& support,
                 const Context& /*context*/) const override {
    return {[support, depth = depth_,
             head = WithPrefix(model, "head.")](const Tensor& queries) {
      const Layers layers(head, "head.", {});
      const int64_t tasks = support.encoded.size(0),
                    known = support.labels.size(0);
      const Tensor labels =
          at::constant_pad_nd(OneHot(support.labels, support.ways, queries),
                              {0, 0, 0, queries.size(1)});
      Tensor x = at::cat({support.encoded, queries.expand({tasks, -1, -1})}, 1);
      x = at::cat({x, labels.expand({tasks, -1, -1})}, -1);
      const Tensor places =
          at::arange(x.size(1), support.labels.options()).clamp_max(known);
      for (const int block : {0, 1, 2}) {
        for (int i = 0; block > 0 && i < depth; ++i)
          x = ConvolveInTime(layers, c10::str("time", block, ".", i), x, places,
                             2 << i);
        x = Attend(layers, c10::str("attention", block), x, places);
      }
      return Scored(layers.Linear("output", x.slice(1, known)), queries);
    }};
  }

 private:
  void Declare(Initializer& head) const override {
    const int64_t filters = config_.filters();
    const std::array values = {filters / 4, filters, 2 * filters};
    int64_t c = features() + ways_;
    for (const int block : {0, 1, 2}) {
      for (int i = 0; block > 0 && i < depth_; ++i, c += filters)
        head.Affine(c10::str("time", block, ".", i), {2 * filters, 2 * c});
      const std::string name = c10::str("attention", block);
      head.Affine(name + ".key", {2 * values[block], c});
      head.Affine(name + ".query", {2 * values[block], c});
      head.Affine(name + ".value", {values[block], c});
      c += values[block];
    }
    head.Affine("output", {ways_, c});
  }

  SnailConfig config_;
  int64_t ways_;
  int depth_;
};

const RegisteredLearner kSnail({
    .kind = "SNAIL",
    .about = "Attention and temporal convolutions over the supports (Mishra et "
             "al., 2018)",
    .make = Make<Snail>,
    .tied_to_ways = true,
    .fixed_ways = true,
});

}  // namespace
}  // namespace fsl
