#include "fsl/kernels/convolution.h"

#include <ATen/Parallel.h>
#include <ATen/ops/conv2d.h>
#include <gtest/gtest.h>

#include <functional>
#include <ostream>

#include "fsl/kernels/batch_norm.h"
#include "fsl/kernels/trust.h"
#include "tests/support/tensors.h"

namespace fsl {
namespace {

using at::Tensor;
using Kernel = std::function<Tensor(const Tensor& x, const Tensor& weight)>;

struct Layer {
  int64_t images, height, width, groups, in, out;
  int64_t side = 3, stride = 1, padding = 1;

  Weights Inputs(at::ScalarType type) const {
    return {{"x", Noise("x", {images, groups * in, height, width}).to(type)},
            {"weight", (Noise("weight", {groups * out, in, side, side}) / in)
                           .to(at::kFloat)}};
  }
  Kernel Fast() const {
    return [*this](const Tensor& x, const Tensor& weight) {
      return Convolve(x, weight, stride, padding);
    };
  }
  Kernel Plain() const {
    return [*this](const Tensor& x, const Tensor& weight) {
      return at::conv2d(x, weight, {}, stride, padding, 1, groups);
    };
  }
};

void PrintTo(const Layer& n, std::ostream* out) {
  *out << n.images << "x" << n.height << "x" << n.width << ", " << n.groups
       << " groups of " << n.in << " to " << n.out;
}

Tensor Scalar(const std::string& name, const Tensor& x) {
  return (x.to(at::kDouble).square() * Noise(name, x.sizes())).sum();
}

Weights ValueAndDerivatives(const Kernel& kernel, const Weights& inputs) {
  const Weights in = AsVariables(inputs);
  const Tensor y = kernel(in.at("x"), in.at("weight"));
  const Weights first = Gradient(Scalar("y", y), in, Graph::kExtended);
  const Weights second = Gradient(
      Scalar("dx", first.at("x")) + Scalar("dw", first.at("weight")), in);
  return {{"y", y},
          {"dx", first.at("x")},
          {"dweight", first.at("weight")},
          {"ddx", second.at("x")},
          {"ddweight", second.at("weight")}};
}

class Convolution : public testing::TestWithParam<Layer> {
 protected:
  void SetUp() override { at::set_num_threads(1); }
};

TEST_P(Convolution, MatchesLibTorchWithTwoDerivatives) {
  const Layer& n = GetParam();
  for (const auto& [type, tolerance] :
       {std::pair{at::kFloat, 2e-5}, {at::kBFloat16, 0.03}}) {
    const Weights in = n.Inputs(type);
    const Weights wide =
        Map(in, [](const Tensor& t) { return t.to(at::kDouble); });
    EXPECT_TRUE(Near(ValueAndDerivatives(n.Fast(), in),
                     ValueAndDerivatives(n.Plain(), wide), tolerance))
        << type;
  }
}

INSTANTIATE_TEST_SUITE_P(
    , Convolution,
    testing::ValuesIn<std::vector<Layer>>(
        {// First layers.
         {2, 9, 7, 1, 3, 16},
         {1, 1, 1, 3, 3, 80},
         {2, 11, 13, 2, 3, 64},
         // Winograd's, with ragged tiles, several panels and several parts.
         {1, 1, 1, 1, 16, 16},
         {3, 5, 6, 2, 32, 48},
         {2, 4, 8, 1, 64, 64},
         {9, 10, 9, 1, 80, 144},
         {5, 30, 33, 1, 16, 32},
         // LibTorch's.
         {2, 5, 5, 2, 5, 7},
         {2, 7, 6, 2, 16, 32, 3, 2},
         {6, 1, 1, 2, 64, 128, 3, 2},
         {2, 5, 5, 1, 16, 16, 1, 2, 0},
         {2, 5, 5, 1, 16, 16, 3, 1, 0}}));

// Also tests batch norm with each set of instructions, by its own check.
TEST(Kernels, GiveTheSameBitsOnAnyNumberOfThreads) {
  const Kernel block = [](const Tensor& x, const Tensor& weight) {
    const Tensor ones = weight.new_ones({weight.size(0)});
    return BatchNorm(Convolve(x, weight, 1, 1), ones, ones, {.images = 4},
                     kReluAndPool)
        .maps;
  };
  const auto with = [&](int threads) {
    at::set_num_threads(threads);
    const Weights in =
        AsVariables(Layer{4, 40, 40, 2, 16, 16}.Inputs(at::kFloat));
    const Tensor y = block(in.at("x"), in.at("weight"));
    return Merge(Gradient(Scalar("y", y), in), {{"y", y}});
  };
  EXPECT_TRUE(Near(with(1), with(3), 0));
  EXPECT_TRUE(DistrustedPaths().empty());
}

}  // namespace
}  // namespace fsl
