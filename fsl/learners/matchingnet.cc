// Matching networks (Vinyals et al., 2016), in the form of Chen et al. (2019):
// attention over the supports by clipped cosine.

#include <ATen/ops/cat.h>
#include <ATen/ops/zeros_like.h>

#include <vector>

#include "fsl/learners/learner.h"
#include "fsl/learners/learners.h"
#include "fsl/proto/learners.pb.h"

namespace fsl {
namespace {

using at::Tensor;

// The outputs [T, S, d] of an LSTM that reads x [T, S, d] in order.
Tensor ReadSequence(const Layers& layers, const std::string& lstm,
                    const Tensor& x) {
  LstmState state;
  std::vector<Tensor> outputs;
  for (const Tensor& item : x.split(1, 1)) {
    state = layers.Lstm(lstm, item, state);
    outputs.push_back(state.hidden);
  }
  return at::cat(outputs, 1);
}

// g(x, S): each support in the context of the others.
Tensor EmbedSupports(const Layers& layers, const Tensor& x) {
  return x + ReadSequence(layers, "forward", x) +
         ReadSequence(layers, "backward", x.flip(1)).flip(1);
}

// f(q, S): each query after S rounds of attention to the supports.
Tensor EmbedQueries(const Layers& layers, const Tensor& queries,
                    const Tensor& supports) {
  const Tensor q = queries.expand({supports.size(0), -1, -1});
  LstmState state{q, at::zeros_like(q)};
  for (int64_t round = 0; round < supports.size(1); ++round) {
    const Tensor read =
        state.hidden.matmul(supports.mT()).softmax(-1).matmul(supports);
    state = layers.Lstm("reader", at::cat({q, read}, -1), state);
    state.hidden = state.hidden + q;
  }
  return state.hidden;
}

class MatchingNet : public Learner {
 public:
  explicit MatchingNet(const LearnerSpec& spec)
      : Learner(spec.backbone),
        config_(spec.config.GetExtension(MatchingNetConfig::matchingnet)) {}

  Classifier Fit(const Model& model, const Support& support,
                 const Context& /*context*/) const override {
    const Model head = WithPrefix(model, "head.");
    const Tensor members =
        OneHot(support.labels, support.ways, support.encoded);
    const Tensor keys =
        config_.full_context()
            ? EmbedSupports(Layers(head, "head.", {}), support.encoded)
            : support.encoded;
    return {
        .predict =
            [head, members, keys, config = config_](const Tensor& queries) {
              const Tensor q =
                  config.full_context()
                      ? EmbedQueries(Layers(head, "head.", {}), queries, keys)
                      : queries;
              const Tensor attention =
                  (config.scale() * Cosines(q, keys).relu()).softmax(-1);
              const Tensor logits = (attention.matmul(members) + 1e-6).log();
              return Prediction{logits, logits, queries};
            },
        .loss =
            [](const Prediction& p, const Tensor& labels) {
              const Tensor truth = OneHot(labels, p.logits.size(-1), p.logits);
              return -(truth * p.logits).sum(-1).mean();
            }};
  }

 private:
  void Declare(Initializer& head) const override {
    if (!config_.full_context()) return;
    const int64_t d = features();
    for (const std::string lstm : {"forward", "backward", "reader"})
      head.Lstm(lstm, lstm == "reader" ? 2 * d : d, d);
  }

  MatchingNetConfig config_;
};

const RegisteredLearner kMatchingNet({
    .kind = "MATCHINGNET",
    .about = "Attention over the supports (Vinyals et al., 2016)",
    .make = Make<MatchingNet>,
});

}  // namespace
}  // namespace fsl
