#include "fsl/nn/inner_loop.h"

#include <gtest/gtest.h>

#include <memory>
#include <set>
#include <string>

#include "fsl/backbones/backbones.h"
#include "fsl/base/log.h"
#include "fsl/kernels/trust.h"
#include "fsl/nn/backbone.h"
#include "tests/support/tensors.h"
#include "tests/support/text_proto.h"

namespace fsl {
namespace {

TEST(Descend, MatchesTheUnrolledGraph) {
  const auto backbone = MakeBackbone(
      TextProto<BackboneConfig>("conv4 { width: 4 pooled_blocks: 2 }"), 8);
  const InnerProblem problem{
      [&](const Model& model, const Weights& data, int step) {
        const Embedding e = backbone->Forward(model, data.at("images"),
                                              {.batch_statistics = true});
        return InnerLoss{(e.features - step).square().mean(), e.statistics};
      },
      {{"images", Noise("images", {2, 3, 8, 8, 3})}}};
  const Model model = Trainable(backbone->Init(RandomKey()));

  const auto outcome = [&](decltype(&Descend) descend, const Descent& descent) {
    Model start = Expand(model, 2);
    Weights fixed;
    fixed.insert(start.weights.extract("encoder.1.1.weight"));
    const Model end = descend(start, fixed, problem, descent);
    Weights all = end.statistics;
    all["loss"] =
        problem.loss(end, {{"images", Noise("queries", {2, 3, 8, 8, 3})}}, 0)
            .value;
    return Merge(all, Gradient(all["loss"], model.weights));
  };
  for (const int steps : {0, 1, 4}) {
    for (const bool second_order : {false, true}) {
      const Descent descent{steps, 0.3, second_order};
      EXPECT_TRUE(
          Near(outcome(Descend, descent), outcome(DescendUnrolled, descent)))
          << steps << " steps, second order " << second_order;
    }
  }
  EXPECT_FALSE(Near(outcome(Descend, {4, 0.3, true}),
                    outcome(Descend, {4, 0.3, false}), 1e-3));
}

TEST(Replayer, GoesOnWithoutAGraphThatDoesNotFit) {
  Replayer::imitated_on_cpu = true;
  Replayer replayer;
  int calls = 0;
  const Replayer::Function f = [&](const Bundle& in) {
    TORCH_CHECK_WITH(OutOfMemoryError, ++calls != 2, "the capture");
    return Bundle{{{"x", 2 * in[0].at("x")}}};
  };
  for (const double x : {1, 2}) {
    const Bundle in = {{{"x", Noise("", {}).fill_(x)}}};
    EXPECT_EQ(Value(replayer.Run("", f, in)[0].at("x")), 2 * x);
  }
  EXPECT_EQ(calls, 4);  // the second result tried no capture
  EXPECT_TRUE(DistrustedPaths().empty());
}

// One test, as the lost trust lasts.
TEST(Replayer, ReplaysUntilAFunctionProvesImpure) {
  Replayer::imitated_on_cpu = true;
  Replayer replayer;
  const auto times = [&](const std::string& label, double factor, double x) {
    const Replayer::Function f = [factor](const Bundle& in) {
      return Bundle{{{"x", factor * in[0].at("x")}}};
    };
    return Value(
        replayer.Run(label, f, {{{"x", Noise("", {}).fill_(x)}}})[0].at("x"));
  };
  for (const double x : {1, 2, 3}) EXPECT_EQ(times("pure", 2, x), 2 * x);
  EXPECT_EQ(times("pure", 100, 4), 8);  // the recording runs
  EXPECT_TRUE(DistrustedPaths().empty());

  static std::string warning;
  logger = [](const std::string& message, bool) { warning = message; };
  for (const double factor : {1, 2, 3})
    EXPECT_EQ(times("impure", factor, 1), factor);
  EXPECT_TRUE(warning.starts_with("graph replay failed its check on cpu"));
  EXPECT_EQ(DistrustedPaths(), std::set<std::string>{"graph replay"});
  EXPECT_EQ(times("pure", 100, 4), 400);
}

}  // namespace
}  // namespace fsl
