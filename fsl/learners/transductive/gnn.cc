// The graph network of Garcia and Bruna (2018), in the form of Tseng et al.
// (2020). Each graph holds the supports and N queries. Their code puts one
// query of each class there, which tells of the labels; here the N are drawn at
// random.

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

constexpr int64_t kEmbedding = 128;
constexpr int kGraphLayers = 3;
constexpr Activation kLeaky = {.leak = 0.01};

// Nodes [T, G, V, c] with their neighbours' mean, by learned edges: [T, G V, 2
// c].
Tensor WithNeighbours(const Layers& layers, const std::string& name,
                      const Tensor& x) {
  Tensor h = (x.unsqueeze(2) - x.unsqueeze(3)).abs().flatten(1, 3);
  for (const std::string i : {"1", "2", "3", "4"})
    h = layers.Standardize(name + "bn" + i, layers.Linear(name + "fc" + i, h),
                           kLeaky);
  const int64_t nodes = x.size(2);
  const Tensor edges = layers.Linear(name + "fc5", h)
                           .view({x.size(0), -1, nodes, nodes})
                           .where(Identity(nodes, x).eq(0), -INFINITY)
                           .softmax(-1);
  return at::cat({x, edges.matmul(x)}, -1).flatten(1, 2);
}

// The logits [T, G, V, N] of nodes [T, G, V, c].
Tensor ClassifyNodes(const Layers& layers, Tensor x) {
  for (int i = 1;; ++i) {
    const std::string name = c10::str("layer", i, ".");
    Tensor y = layers.Linear(name + "update", WithNeighbours(layers, name, x));
    if (i < kGraphLayers) y = layers.Standardize(name + "bn", y, kLeaky);
    y = y.unflatten(1, {x.size(1), x.size(2)});
    if (i == kGraphLayers) return y;
    x = at::cat({x, y}, -1);
  }
}

class Gnn : public Learner {
 public:
  explicit Gnn(const LearnerSpec& spec)
      : Learner(spec.backbone),
        config_(spec.config.GetExtension(GnnConfig::gnn)),
        ways_(spec.ways) {}

  Classifier Fit(const Model& model, const Support& support,
                 const Context& context) const override {
    const int64_t tasks = support.encoded.size(0);
    return {[support, tasks, head = Expand(WithPrefix(model, "head."), tasks),
             key = context.key.Fork("graphs")](const Tensor& queries) {
      const Layers layers(head, "head.", {});
      const int64_t known = support.labels.size(0), count = queries.size(1);
      const Tensor all =
          at::cat({support.encoded, queries.expand({tasks, -1, -1})}, 1);
      const Tensor labels = at::constant_pad_nd(
          OneHot(support.labels, support.ways, all), {0, 0, 0, count});
      const Tensor nodes =
          at::cat({layers.Standardize("bn", layers.Linear("embed", all)),
                   labels.expand({tasks, -1, -1})},
                  -1);
      // The last graph is filled with the first queries again.
      const int64_t graphs = (count + support.ways - 1) / support.ways;
      const Tensor order = Permutation(key, count, all);
      const Tensor chosen = order.index_select(
          0, at::arange(graphs * support.ways, order.options()) % count);
      const Tensor members =
          at::cat({at::arange(known, order.options()).expand({graphs, -1}),
                   known + chosen.view({graphs, -1})},
                  1);
      const Tensor logits =
          ClassifyNodes(layers, nodes.index_select(1, members.flatten())
                                    .unflatten(1, members.sizes()));
      return Scored(
          logits.slice(2, known).flatten(1, 2).index_select(1, order.argsort()),
          queries);
    }};
  }

 private:
  void Declare(Initializer& head) const override {
    head.Affine("embed", {kEmbedding, features()});
    head.Norm("bn", kEmbedding);
    const int64_t w = config_.width();
    for (int64_t i = 1, c = kEmbedding + ways_; i <= kGraphLayers;
         ++i, c += w / 2) {
      const std::string name = c10::str("layer", i, ".");
      const std::array widths = {c, 2 * w, 2 * w, w, w, int64_t{1}};
      for (int j = 1; j <= 5; ++j) {
        head.Affine(c10::str(name, "fc", j), {widths[j], widths[j - 1]});
        if (j < 5) head.Norm(c10::str(name, "bn", j), widths[j]);
      }
      head.Affine(name + "update", {i < kGraphLayers ? w / 2 : ways_, 2 * c});
      if (i < kGraphLayers) head.Norm(name + "bn", w / 2);
    }
  }

  GnnConfig config_;
  int64_t ways_;
};

const RegisteredLearner kGnn({
    .kind = "GNN",
    .about = "A graph network on supports and queries (Garcia and Bruna, 2018)",
    .make = Make<Gnn>,
    .tied_to_ways = true,
    .fixed_ways = true,
    .transductive = true,
    .most_supports = 100,
});

}  // namespace
}  // namespace fsl
