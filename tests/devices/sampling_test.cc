// The kernels that make random things: views and dropout's masks.

#include <ATen/ops/full.h>
#include <gtest/gtest.h>

#include <limits>
#include <vector>

#include "fsl/data/render.h"
#include "fsl/kernels/bernoulli.h"
#include "tests/support/device.h"
#include "tests/support/numbered_pack.h"
#include "tests/support/tensors.h"
#include "tests/support/text_proto.h"

namespace fsl {
namespace {

using at::Tensor;

class Sampling : public testing::Test {
 protected:
  void SetUp() override { SkipWithoutDevice(); }
};

TEST_F(Sampling, RendersViewsAsTheHostDoes) {
  const Pack pack = NumberedPack();
  const auto augment = TextProto<AugmentConfig>(R"pb(
    min_crop_area: 0.1
    jitter_probability: 0.8
    brightness: 0.8
    contrast: 0.8
    saturation: 0.8
    hue: 0.2
    grey_probability: 0.2
    blur_probability: 0.5
    min_blur_sigma: 0.1
    max_blur_sigma: 8
    flip_probability: 0.5
  )pb");
  std::vector<int64_t> images;
  std::vector<View> views;
  for (int i = 0; i < 100; ++i) {
    images.push_back(i * 37 % pack.images());
    views.push_back(DrawView(augment, 16, RandomKey(i)));
    if (i % 3 == 0) views.back().crop.reset();
    if (i % 4 == 0) views.back().shift_down = i % 5 - 2;
    if (i % 5 == 0) views.back().shift_right = i % 7 - 3;
  }
  for (const int64_t budget :
       {int64_t{0}, std::numeric_limits<int64_t>::max()}) {
    const DeviceRenderer renderer(pack, TestDevice(), budget);
    for (const char* text :
         {"size: 16", "size: 7 bgr: true", "size: 25 normalization: HALF"}) {
      const auto input = TextProto<InputConfig>(text);
      EXPECT_TRUE(Near(renderer.Render(input, images, views),
                       RenderOnHost(pack, input, images, views), 1e-4))
          << text << ", within " << budget << " bytes";
      EXPECT_NO_THROW(renderer.Check(input));
    }
  }
}

TEST_F(Sampling, DrawsTheCpusMaskAndFollowsTheSalt) {
  const auto draw = [](at::Device device, int64_t salt) {
    const Tensor rate = at::full({}, 0.3, at::kDouble).to(device);
    return Bernoulli({3, 10001}, rate, RandomKey(5),
                     rate.new_full({}, salt, at::kLong))
        .cpu();
  };
  const Tensor mask = draw(TestDevice(), 1);
  EXPECT_TRUE(mask.equal(draw(at::kCPU, 1)));
  EXPECT_NEAR(Value(mask.mean(at::kDouble)), 0.3, 0.01);
  EXPECT_NEAR(Value(mask.logical_and(draw(TestDevice(), 2)).mean(at::kDouble)),
              0.09, 0.01);
}

}  // namespace
}  // namespace fsl
