// Relation networks (Sung et al., 2018), in the form of Chen et al. (2019): a
// small network scores each pair of a class's mean map and a query's map.

#include <ATen/ops/cat.h>

#include "fsl/learners/learner.h"
#include "fsl/learners/learners.h"

namespace fsl {
namespace {

using at::Tensor;

constexpr int64_t kHidden = 8;

// Small maps are padded, so that two blocks leave something of them.
bool Padded(int64_t side) { return side < 10; }

// A block pools unless its map is a single pixel.
int64_t SideAfterBlock(int64_t side, bool padded) {
  return std::max<int64_t>((padded ? side : side - 2) / 2, 1);
}

// Pairs [T, P, 2C, s, s] to their relations [T, P, 1], before the sigmoid.
Tensor Relate(Layers& layers, const Tensor& pairs) {
  Tensor x = JoinModels(pairs);
  const bool padded = Padded(x.size(-1));
  for (const std::string i : {"1", "2"}) {
    const bool pools = x.size(-1) - (padded ? 0 : 2) > 1;
    x = layers.ConvNorm("conv" + i, "bn" + i, x, pools ? kReluAndPool : kRelu,
                        1, padded);
  }
  x = SplitModels(x, pairs.size(0)).flatten(2);
  return layers.Linear("fc2", layers.Linear("fc1", x).relu());
}

class RelationNet : public Learner {
 public:
  explicit RelationNet(const LearnerSpec& spec) : Learner(spec.backbone) {}

  int64_t features() const override { return backbone()->channels(); }

  Encoded Encode(const Model& model, const Tensor& images,
                 const Context& context) const override {
    const Embedding e =
        backbone()->Forward(model, images, context.OrdinaryPass());
    return {e.maps, e.statistics};
  }

  Classifier Fit(const Model& model, const Support& support,
                 const Context& context) const override {
    const Tensor classes =  // [T, N, C, s, s]
        ClassMeans(support.encoded, support.labels, support.ways);
    // A model for each task, so that no task's pairs normalise another's.
    const Model head = Expand(WithPrefix(model, "head."), classes.size(0));
    return {
        .predict =
            [head, classes,
             pass = context.OrdinaryPass()](const Tensor& queries) {
              const int64_t tasks = classes.size(0), ways = classes.size(1);
              const std::vector<int64_t> grid = {
                  tasks, queries.size(1), ways, -1, -1, -1};
              const Tensor pairs = at::cat({classes.unsqueeze(1).expand(grid),
                                            queries.unsqueeze(2).expand(grid)},
                                           3);
              Layers layers(head, "head.", pass);
              const Tensor logits =
                  Relate(layers, pairs.flatten(1, 2)).view({tasks, -1, ways});
              return Prediction{logits, logits, queries.mean({3, 4}),
                                layers.statistics()};
            },
        .loss =
            [](const Prediction& p, const Tensor& labels) {
              const Tensor truth = OneHot(labels, p.logits.size(-1), p.logits);
              return (p.logits.sigmoid() - truth).square().mean();
            }};
  }

 private:
  void Declare(Initializer& head) const override {
    const int64_t c = backbone()->channels();
    const bool padded = Padded(backbone()->side());
    const int64_t side =
        SideAfterBlock(SideAfterBlock(backbone()->side(), padded), padded);
    head.Affine("conv1", {c, 2 * c, 3, 3});
    head.BatchNorm("bn1", c);
    head.Affine("conv2", {c, c, 3, 3});
    head.BatchNorm("bn2", c);
    head.Affine("fc1", {kHidden, c * side * side});
    head.Affine("fc2", {1, kHidden});
  }
};

const RegisteredLearner kRelationNet({
    .kind = "RELATIONNET",
    .about = "A network that compares maps (Sung et al., 2018)",
    .make = Make<RelationNet>,
    .spatial = true,
});

}  // namespace
}  // namespace fsl
