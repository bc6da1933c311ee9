#include "fsl/nn/dropout.h"

#include <ATen/ops/max_pool2d.h>
#include <ATen/ops/ones.h>
#include <gtest/gtest.h>

#include "fsl/backbones/backbones.h"
#include "fsl/nn/backbone.h"
#include "tests/support/tensors.h"
#include "tests/support/text_proto.h"

namespace fsl {
namespace {

using at::Tensor;

constexpr RandomKey kKey(7);

// Two models' maps.
Tensor Ones(int64_t side) {
  return at::ones({2, 40, 50, side, side}, at::kDouble);
}

Tensor Rate(double rate) { return rate * at::ones({}, at::kDouble); }

Tensor Dropped(const Tensor& x) { return (x == 0).to(at::kDouble); }
double Share(const Tensor& x) { return Value(Dropped(x).mean()); }

TEST(Dropout, DropsAtItsRateAndRescalesTheRest) {
  for (const double rate : {0.0, 0.1, 0.5, 0.9}) {
    const Tensor x = Noise("x", {2, 50, 1001});
    const Tensor y = Dropout(x, rate, kKey);
    EXPECT_NEAR(Share(y), rate, 0.006);
    EXPECT_TRUE(Near(y, x * (y != 0) / (1 - rate), 1e-7));
  }
}

TEST(Dropout, DropsNeighboursIndependently) {
  const Tensor y = Dropout(Ones(5), 0.5, kKey).flatten();
  for (const int lag : {1, 2, 4, 25}) {
    EXPECT_NEAR(Share(y + y.roll(lag)), 0.25, 0.006) << lag;
  }
}

TEST(DropBlock, DropsAboutItsRateAndKeepsEachModelsMean) {
  for (const int side : {2, 5, 10}) {
    const Tensor y = DropBlock(Ones(side), Rate(0.1), 5, kKey);
    // Overlapping squares drop a little less.
    EXPECT_NEAR(Share(y), side == 10 ? 0.095 : 0.1, 0.015) << side;
    for (const Tensor& mask : y.unbind()) {
      EXPECT_TRUE(Near(mask, (1 - Dropped(mask)) / (1 - Share(mask)), 1e-6));
    }
  }
}

TEST(DropBlock, DropsWholeSquaresAnywhereInTheMap) {
  for (const int64_t block : {2, 3, 5}) {
    const Tensor dropped =
        Dropped(DropBlock(Ones(10), Rate(0.2), block, kKey)).flatten(0, 1);
    // Eroding and then dilating changes nothing in a union of full squares.
    const Tensor corners = -at::max_pool2d(-dropped, block, 1);
    const Tensor squares = 0 * dropped;
    for (int64_t i = 0; i < block * block; ++i) {
      squares.narrow(2, i / block, 11 - block)
          .narrow(3, i % block, 11 - block)
          .add_(corners);
    }
    EXPECT_TRUE(Near(squares.sign(), dropped, 0)) << block;
    EXPECT_GT(Value(corners.sum({0, 1}).min()), 0) << block;
  }
}

TEST(DropBlock, StaysFiniteWhenAllIsDropped) {
  const Tensor y =
      DropBlock(at::ones({50, 1, 1, 2, 2}, at::kDouble), Rate(0.9), 2, kKey);
  EXPECT_GT(Share(y), 0.5);
  EXPECT_TRUE(IsFinite(y));
}

TEST(Masks, DependOnTheKeyAndTheModelAlone) {
  using Drop = Tensor (*)(const Tensor&, RandomKey);
  for (const Drop drop : std::initializer_list<Drop>{
           [](const Tensor& x, RandomKey k) { return Dropout(x, 0.5, k); },
           [](const Tensor& x, RandomKey k) {
             return DropBlock(x, Rate(0.5), 3, k);
           }}) {
    const Tensor y = drop(Ones(3), kKey);
    EXPECT_TRUE(drop(Ones(3), kKey).equal(y));
    EXPECT_TRUE(drop(Ones(3).slice(0, 0, 1), kKey)[0].equal(y[0]));
    EXPECT_NEAR(Share(y[0] + y[1]), 0.25, 0.04);
    EXPECT_NEAR(Share(y + drop(Ones(3), kKey.Fork(1))), 0.25, 0.04);
  }
}

TEST(ResNet12, RaisesDropBlocksRateOver40000Calls) {
  const auto backbone = MakeBackbone(
      TextProto<BackboneConfig>("kind: RESNET12 resnet12 { width: 8 }"), 16);
  const Model model = backbone->Init(kKey);
  const Tensor images = Noise("images", {1, 100, 16, 16, 3}).to(at::kFloat);
  const auto share = [&](bool dropout, int64_t calls) {
    const Pass pass{.dropout = dropout, .key = kKey, .calls = calls};
    return Share(backbone->Forward(model, images, pass).maps);
  };
  EXPECT_EQ(share(false, 40000), 0);
  EXPECT_NEAR(share(true, 0), 0, 0.001);
  EXPECT_NEAR(share(true, 20000), 0.05, 0.01);
  EXPECT_NEAR(share(true, 400000), 0.1, 0.01);
}

}  // namespace
}  // namespace fsl
