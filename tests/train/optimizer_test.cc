// Our optimizers against LibTorch's own.

#include "fsl/train/optimizer.h"

#include <torch/optim/adam.h>
#include <torch/optim/adamw.h>
#include <torch/optim/rmsprop.h>
#include <torch/optim/sgd.h>

#include "tests/support/tensors.h"
#include "tests/support/text_proto.h"

namespace fsl {
namespace {

namespace optim = torch::optim;

template <typename Reference, typename Options>
void ExpectSameSteps(const std::string& config, const Options& options) {
  Optimized state{{{"encoder.w", Noise("start", {1, 7})}}};
  at::Tensor weight = Noise("start", {1, 7}).requires_grad_();
  Reference reference(std::vector{weight}, options);
  for (int step = 0; step < 4; ++step) {
    const at::Tensor gradient = Noise(std::to_string(step), {1, 7});
    state = Update(
        TextProto<OptimizerConfig>(config + " rate: 0.1 weight_decay: 0.3"),
        step, 4, state, {{"encoder.w", gradient}});
    weight.mutable_grad() = gradient.clone();
    reference.step();
  }
  EXPECT_TRUE(Near(state.weights["encoder.w"], weight.detach(), 1e-12))
      << config;
}

TEST(Update, AgreesWithLibTorch) {
  ExpectSameSteps<optim::SGD>(
      "kind: SGD",
      optim::SGDOptions(0.1).momentum(0.9).nesterov(true).weight_decay(0.3));
  ExpectSameSteps<optim::Adam>("kind: ADAM",
                               optim::AdamOptions(0.1).weight_decay(0.3));
  ExpectSameSteps<optim::AdamW>("kind: ADAMW",
                                optim::AdamWOptions(0.1).weight_decay(0.3));
  ExpectSameSteps<optim::RMSprop>(
      "kind: RMSPROP",
      optim::RMSpropOptions(0.1).alpha(0.9).eps(1e-10).weight_decay(0.3));
}

TEST(Update, ClipsAndScalesTheHeadsRate) {
  const auto moved = [](const std::string& config, const std::string& name) {
    const at::Tensor zero = Noise("", {1, 1}) * 0;
    return -Value(
        Update(TextProto<OptimizerConfig>(config + " rate: 1 momentum: 0"), 0,
               1, {{{"encoder.w", zero}, {"head.w", zero}, {"aux.w", zero}}},
               {{"encoder.w", zero + 3}, {"head.w", zero + 4}})
            .weights[name]);
  };
  EXPECT_EQ(moved("head_rate_factor: 10", "encoder.w"), 3);
  EXPECT_EQ(moved("head_rate_factor: 10", "head.w"), 40);
  EXPECT_EQ(moved("", "aux.w"), 0);
  EXPECT_EQ(moved("clip_value: 3.5", "head.w"), 3.5);
  EXPECT_NEAR(moved("clip_norm: 1", "head.w"), 0.8, 1e-6);
}

TEST(ScheduleFactor, FollowsTheShareOfTheRun) {
  const auto factor = [](const std::string& schedule, int step) {
    return ScheduleFactor(TextProto<ScheduleConfig>(schedule), step, 3000);
  };
  EXPECT_DOUBLE_EQ(factor("kind: STAIRS", 999), 1);
  EXPECT_DOUBLE_EQ(factor("kind: STAIRS", 1000), 0.1);
  EXPECT_DOUBLE_EQ(factor("kind: STAIRS", 2999), 0.01);
  const std::string milestones =
      "kind: MILESTONES at: [0.5, 0.9] scale: [0.3, 0.2]";
  EXPECT_DOUBLE_EQ(factor(milestones, 1499), 1);
  EXPECT_DOUBLE_EQ(factor(milestones, 1500), 0.3);
  EXPECT_DOUBLE_EQ(factor(milestones, 2700), 0.2);
  EXPECT_DOUBLE_EQ(factor("kind: COSINE warmup: 0.2", 299), 0.5);
  EXPECT_NEAR(factor("kind: COSINE warmup: 0.2", 1800), 0.5, 1e-12);
}

}  // namespace
}  // namespace fsl
