#include "fsl/kernels/batch_norm.h"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <tuple>
#include <vector>

#include "tests/support/device.h"
#include "tests/support/tensors.h"

namespace fsl {
namespace {

using at::Tensor;
using Kernel = decltype(&BatchNorm);

constexpr std::array<Activation, 4> kActivations = {
    {{}, kRelu, {.leak = 0.1}, kReluAndPool}};

// Scales have both signs.
Weights Inputs(const Tensor& x) {
  const Tensor u = Noise("scale", {x.size(1)});
  return {{"x", x.contiguous(at::MemoryFormat::ChannelsLast)},
          {"scale", u + 0.3 * u.sign()},
          {"shift", 0.5 * Noise("shift", {x.size(1)})}};
}

// `x` gets `type`, and the rest the type that goes with it.
Weights As(Weights inputs, at::ScalarType type) {
  for (auto& [name, tensor] : inputs) {
    tensor =
        tensor.to(name != "x" && type == at::kBFloat16 ? at::kFloat : type);
  }
  return inputs;
}

// Moments of the first `images` images or, for 0, given ones.
Normalized Apply(Kernel kernel, const Weights& in, int64_t images,
                 Activation activation = kReluAndPool) {
  const Tensor& scale = in.at("scale");
  MomentSource source{.images = images};
  if (images == 0) {
    source.mean = 0.3 * Noise("mean", scale.sizes()).to(scale.options());
    source.variance =
        1.5 + Noise("variance", scale.sizes()).to(scale.options());
  }
  return kernel(in.at("x"), scale, in.at("shift"), source, activation);
}

// Not linear, so that second derivatives pass through the incoming gradient.
Tensor Scalar(const std::string& name, const Tensor& x) {
  const Tensor wide = x.to(at::kDouble);
  return ((wide + 1).square() * Noise(name, x.sizes()).to(x.device())).sum();
}

Tensor ScalarOfGradient(Kernel kernel, const Weights& in, int64_t images,
                        Activation activation = kReluAndPool) {
  const Weights g =
      Gradient(Scalar("maps", Apply(kernel, in, images, activation).maps), in,
               Graph::kExtended);
  return Scalar("x", g.at("x")) + Scalar("scale", g.at("scale")) +
         Scalar("shift", g.at("shift"));
}

Weights ValuesAndDerivatives(Kernel kernel, const Weights& inputs,
                             int64_t images, Activation activation) {
  const Weights in = AsVariables(inputs);
  const Normalized out = Apply(kernel, in, images, activation);
  Weights result = {
      {"maps", out.maps}, {"mean", out.mean}, {"variance", out.variance}};
  for (const auto& [name, g] : Gradient(Scalar("maps", out.maps), in)) {
    result["first " + name] = g;
  }
  for (const auto& [name, g] :
       Gradient(ScalarOfGradient(kernel, in, images, activation), in)) {
    result["second " + name] = g;
  }
  return result;
}

// Batches have four images.
class Fused : public testing::TestWithParam<std::tuple<at::ScalarType, int>> {
 protected:
  void SetUp() override { SkipWithoutDevice(); }

  static at::ScalarType type() { return std::get<0>(GetParam()); }
  static int images() { return std::get<1>(GetParam()); }

  // The reference gets the same rounded inputs, in float64 on the CPU.
  static testing::AssertionResult MatchesReference(const Weights& inputs) {
    const Weights rounded = As(inputs, type());
    const double tolerance = type() == at::kDouble  ? 1e-10
                             : type() == at::kFloat ? 1e-4
                                                    : 0.1;
    for (const Activation a : kActivations) {
      auto result =
          Near(ValuesAndDerivatives(FusedBatchNorm, OnTestDevice(rounded),
                                    images(), a),
               ValuesAndDerivatives(PlainBatchNorm, As(rounded, at::kDouble),
                                    images(), a),
               tolerance);
      if (!result)
        return result << ", with leak " << a.leak << " and pooling " << a.pools;
    }
    return testing::AssertionSuccess();
  }
};

TEST_P(Fused, MatchesTheReferenceAtOddSizes) {
  for (const std::vector<int64_t>& shape : {std::vector<int64_t>{4, 1, 2, 2},
                                            {4, 5, 7, 3},
                                            {4, 19, 4, 9},
                                            {4, 64, 6, 6},
                                            {4, 131, 5, 5},
                                            {4, 3, 47, 46}}) {
    EXPECT_TRUE(MatchesReference(Inputs(Noise("x", shape)))) << shape[1];
  }
}

TEST_P(Fused, BreaksTiesAsTheReferenceDoes) {
  EXPECT_TRUE(MatchesReference(Inputs(Noise("x", {4, 9, 6, 6}).round())));
}

TEST_P(Fused, TakesAnyLayout) {
  Weights inputs = Inputs(Noise("x", {4, 9, 6, 5}));
  inputs["x"] = inputs["x"].contiguous();
  EXPECT_TRUE(MatchesReference(inputs));
}

TEST_P(Fused, KeepsTheVarianceOfOffsetValues) {
  const Weights in = As(Inputs(100 + Noise("x", {4, 9, 16, 16})), type());
  EXPECT_TRUE(Near(
      Apply(FusedBatchNorm, OnTestDevice(in), images()).variance,
      Apply(PlainBatchNorm, As(in, at::kDouble), images()).variance, 1e-4));
}

TEST_P(Fused, PropagatesNanFromEachPlaceInAWindow) {
  for (int place = 0; place < 4; ++place) {
    const Tensor x = Noise("x", {4, 9, 4, 4});
    x[3].select(1, place / 2).select(1, place % 2).fill_(NAN);
    const Weights in = As(Inputs(x), type());
    const Tensor maps = Apply(FusedBatchNorm, OnTestDevice(in), images()).maps;
    EXPECT_EQ(maps.scalar_type(), type());
    EXPECT_EQ(Value(maps.isnan().sum()), images() == 4 ? maps.numel() : 9)
        << place;
  }
}

INSTANTIATE_TEST_SUITE_P(
    , Fused,
    testing::Combine(testing::Values(at::kDouble, at::kFloat, at::kBFloat16),
                     testing::Values(0, 2, 4)),
    [](const auto& p) {
      return c10::str(std::get<0>(p.param), "_", std::get<1>(p.param));
    });

TEST(FusedBatchNorm, BothDerivativesMatchFiniteDifferences) {
  const Weights inputs = Inputs(Noise("x", {4, 3, 5, 4}));
  for (const int images : {0, 2, 4}) {
    EXPECT_TRUE(MatchesFiniteDifferences(
        [&](const Weights& in) {
          return Scalar("maps", Apply(FusedBatchNorm, in, images).maps);
        },
        inputs));
    EXPECT_TRUE(MatchesFiniteDifferences(
        [&](const Weights& in) {
          return ScalarOfGradient(FusedBatchNorm, in, images);
        },
        inputs));
  }
}

TEST(BatchNorm, UsesTheMomentsOfTheLeadingImages) {
  const Weights in = Inputs(Noise("x", {4, 3, 5, 4}));
  const Tensor x = in.at("x").permute({0, 2, 3, 1});
  for (const int images : {2, 4}) {
    const Tensor rows = x.slice(0, 0, images).reshape({-1, 3});
    const Tensor mean = rows.mean(0);
    const Tensor variance = (rows - mean).square().mean(0);
    const Normalized out = Apply(BatchNorm, in, images, {});
    EXPECT_TRUE(Near(out.mean, mean));
    EXPECT_TRUE(Near(out.variance, variance));
    EXPECT_TRUE(Near(out.maps.permute({0, 2, 3, 1}),
                     (x - mean) / (variance + 1e-5).sqrt() * in.at("scale") +
                         in.at("shift")));
  }
}

}  // namespace
}  // namespace fsl
