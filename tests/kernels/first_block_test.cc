#include "fsl/kernels/first_block.h"

#include <ATen/ops/conv2d.h>
#include <gtest/gtest.h>

#include "tests/support/device.h"
#include "tests/support/tensors.h"

namespace fsl {
namespace {

using at::Tensor;

struct Block {
  int64_t height, width, groups, out;
  int64_t measured;  // of 4 images; with 0 the moments are given
};

// The CPU's own kernels, or a GPU's on the tests' device.
enum Path : uint8_t { kPlain, kOwn, kPortable };

class FirstBlocks : public testing::TestWithParam<Path> {
 protected:
  void SetUp() override { SkipWithoutDevice(); }
};
INSTANTIATE_TEST_SUITE_P(, FirstBlocks, testing::Values(kOwn, kPortable));

Tensor Probed(const std::string& name, const Tensor& x) {
  return ((x.to(at::kDouble) + 1).square() *
          Noise(name, x.sizes()).to(x.device()))
      .sum();
}

// In float64 it takes the plain path, on the images rounded to `stored`.
Weights ValuesAndDerivatives(const Block& b, at::ScalarType stored, Path path) {
  const bool plain = path == kPlain;
  const at::Device device = path == kPortable ? TestDevice() : at::kCPU;
  const at::ScalarType type = plain ? at::kDouble : at::kFloat;
  const int64_t channels = b.groups * b.out;
  const auto noise = [&](const char* name, at::IntArrayRef shape) {
    return Noise(name, shape).to(at::kFloat).to(device, type);
  };
  const Tensor x =
      (1 + Noise("x", {4, 3 * b.groups, b.height, b.width})).to(device, stored);
  const Weights in =
      AsVariables({{"weight", noise("weight", {channels, 3, 3, 3})},
                   {"scale", noise("scale", {channels})},
                   {"shift", noise("shift", {channels})}});
  const MomentSource source{b.measured, noise("mean", {channels}),
                            2 + noise("variance", {channels})};
  const Normalized out =
      plain
          ? PlainBatchNorm(
                at::conv2d(x.to(type), in.at("weight"), {}, 1, 1, 1, b.groups),
                in.at("scale"), in.at("shift"), source, kReluAndPool)
          : FirstBlock(x, in.at("weight"), in.at("scale"), in.at("shift"),
                       source, path == kPortable);
  Weights all = {
      {"maps", out.maps}, {"mean", out.mean}, {"variance", out.variance}};
  Tensor next = Noise("zero", {}).to(device) * 0;
  for (const auto& [name, g] :
       Gradient(Probed("maps", out.maps), in, Graph::kExtended)) {
    all["first " + name] = g;
    next = next + Probed(name, g);
  }
  for (const auto& [name, g] : Gradient(next, in)) all["second " + name] = g;
  return all;
}

TEST_P(FirstBlocks, MatchConvolutionAndBatchNormWithTwoDerivatives) {
  for (const Block& b : std::vector<Block>{{2, 2, 1, 16, 4},
                                           {7, 10, 3, 48, 4},
                                           {9, 5, 2, 32, 2},
                                           {6, 7, 1, 112, 0},
                                           {30, 31, 1, 16, 4},
                                           {530, 2, 1, 16, 4}}) {
    for (const at::ScalarType type : {at::kFloat, at::kBFloat16}) {
      EXPECT_TRUE(Near(ValuesAndDerivatives(b, type, GetParam()),
                       ValuesAndDerivatives(b, type, kPlain),
                       type == at::kFloat ? 2e-5 : 0.02))
          << b.height << " rows in " << type;
    }
  }
}

TEST_P(FirstBlocks, KeepTheSmallVarianceOfEdgesInSmoothImages) {
  const Tensor x =
      (Noise("level", {64, 3, 1, 1}) + 0.02 * Noise("x", {64, 3, 84, 84}))
          .to(at::kFloat);
  Tensor w = Noise("weight", {16, 3, 3, 3});
  w = w - w.mean(2, true);
  w = (w - w.mean(3, true)).to(at::kFloat);
  const bool portable = GetParam() == kPortable;
  const at::Device device = portable ? TestDevice() : at::kCPU;
  const Tensor one = w.new_ones({16}).to(device);
  const Tensor truth =
      at::conv2d(x.to(at::kDouble), w.to(at::kDouble), {}, 1, 1)
          .var({0, 2, 3}, false);
  const Normalized out = FirstBlock(x.to(device), w.to(device), one, one,
                                    {.images = 64}, portable);
  EXPECT_TRUE(Near(out.variance.cpu() / truth, one, 1e-3));
}

TEST_P(FirstBlocks, LeaveImagesThatNeedAGradientToThePlainPath) {
  const at::Device device = GetParam() == kPortable ? TestDevice() : at::kCPU;
  const Tensor x = Noise("x", {1, 3, 4, 4}).to(device, at::kFloat);
  const Tensor w = Noise("weight", {16, 3, 3, 3}).to(device, at::kFloat);
  EXPECT_TRUE(FitsFirstBlock(x, w));
  EXPECT_TRUE(FitsFirstBlock(x.to(at::kBFloat16), w));
  EXPECT_FALSE(FitsFirstBlock(x.clone().requires_grad_(), w));
}

}  // namespace
}  // namespace fsl
