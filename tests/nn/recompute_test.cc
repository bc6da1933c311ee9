#include "fsl/nn/recompute.h"

#include <gtest/gtest.h>

#include "fsl/backbones/backbones.h"
#include "fsl/nn/backbone.h"
#include "tests/support/tensors.h"
#include "tests/support/text_proto.h"

namespace fsl {
namespace {

// Two models' features and statistics, with dropout, and first and second
// derivatives.
Weights Derivatives(const BackboneConfig& config) {
  const auto backbone = MakeBackbone(config, 16);
  const Model model = Trainable(backbone->Init(RandomKey()));
  const Embedding e =
      backbone->Forward(model, Noise("images", {2, 3, 16, 16, 3}),
                        {.batch_statistics = true,
                         .dropout = true,
                         .key = RandomKey(1),
                         .calls = 40000});
  const at::Tensor loss =
      (e.features * Noise("probe", e.features.sizes())).sin().sum();
  Weights all = Merge(e.statistics, {{"features", e.features}});
  all = Merge(all, Gradient(loss, model.weights, Graph::kKept));
  at::Tensor norm = 0 * loss;
  for (const auto& [name, g] : Gradient(loss, model.weights, Graph::kExtended))
    norm = norm + g.square().sum();
  for (const auto& [name, g] : Gradient(norm, model.weights))
    all["second " + name] = g / norm;
  return all;
}

TEST(Recompute, ChangesNoValueOrDerivative) {
  for (const char* text :
       {"kind: RESNET12 resnet12 { width: 2 drop_rate: 0.3 }",
        "kind: WRN wrn { widen: 1 dropout: 0.3 }",
        "kind: WRN_PREACTIVATION wrn { widen: 1 dropout: 0.3 }",
        "kind: VIT vit { patch: 8 width: 8 depth: 2 heads: 2 }"}) {
    auto config = TextProto<BackboneConfig>(text);
    const Weights plain = Derivatives(config);
    config.set_recompute(true);
    EXPECT_TRUE(Near(Derivatives(config), plain)) << text;
  }
}

TEST(Recompute, ComputesOnlyTheGradientsThatAreAskedFor) {
  int weight_gradients = 0;
  const PureFunction f = [&](const Weights& weights, const at::Tensor& x) {
    const at::Tensor w = weights.at("w") * 2;
    if (w.requires_grad())
      w.register_hook([&](const at::Tensor&) { ++weight_gradients; });
    return w * x;
  };
  const Weights w = AsVariables({{"w", Noise("w", {3})}});
  const Weights x = AsVariables({{"x", Noise("x", {3})}});
  const auto loss = [&] { return Recompute(f, w, x.at("x")).sum(); };
  EXPECT_TRUE(Near(Gradient(loss(), x).at("x"), w.at("w") * 2));
  EXPECT_EQ(weight_gradients, 0);
  EXPECT_TRUE(Near(Gradient(loss(), w).at("w"), x.at("x") * 2));
  EXPECT_EQ(weight_gradients, 1);
}

}  // namespace
}  // namespace fsl
