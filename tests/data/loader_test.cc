#include "fsl/data/loader.h"

#include <gtest/gtest.h>

#include <array>
#include <string>
#include <vector>

#include "tests/support/numbered_pack.h"
#include "tests/support/tensors.h"
#include "tests/support/text_proto.h"

namespace fsl {
namespace {

using at::Tensor;
using Numbers = std::vector<int64_t>;

Loader MakeLoader(const std::string& input = "normalization: INVERTED") {
  return {NumberedPack(), Split::kTrain, TextProto<InputConfig>(input),
          at::kCPU};
}

// Undoes INVERTED.
Tensor Bytes(const Tensor& images) { return 255 * (1 - images); }

Tensor NumbersOf(const Tensor& images) {
  return Bytes(images).select(-1, 0).mean({-1, -2});
}

AugmentConfig Crops() { return TextProto<AugmentConfig>("min_crop_area: 0.1"); }

TEST(Loader, SeesOnlyItsSplit) {
  const Loader loader = MakeLoader();
  EXPECT_EQ(loader.classes().size(), 12);
  for (const PackClass& c : loader.classes()) EXPECT_EQ(c.split, Split::kTrain);
}

TEST(Loader, NormalisesEachChannel) {
  struct Case {
    std::string name;
    std::array<double, 3> mean, deviation;  // of bytes
  };
  for (const Case& c : std::vector<Case>{
           {"IMAGENET", {123.675, 116.28, 103.53}, {58.395, 57.12, 57.375}},
           {"MINI_IMAGENET",
            {120.39586422, 115.59361427, 104.54012653},
            {70.68188272, 68.27635443, 72.54505529}},
           {"CIFAR", {125.3, 123.0, 113.9}, {63.0, 62.1, 66.7}},
           {"HALF", {127.5, 127.5, 127.5}, {127.5, 127.5, 127.5}},
           {"INVERTED", {255, 255, 255}, {-255, -255, -255}}}) {
    const Tensor images =
        MakeLoader("normalization: " + c.name).Images(Numbers{3, 170});
    ASSERT_EQ(images.sizes().vec(), (Numbers{2, 16, 16, 3}));
    const double bytes[] = {170, 20, 90};
    for (int i = 0; i < 3; ++i) {
      EXPECT_NEAR(Value(images[1][2][9][i]),
                  (bytes[i] - c.mean[i]) / c.deviation[i], 1e-5)
          << c.name;
    }
  }
}

TEST(Loader, PutsBlueFirstBeforeItNormalises) {
  const Loader loader = MakeLoader("normalization: IMAGENET bgr: true");
  EXPECT_NEAR(Value(loader.Images(Numbers{170})[0][2][9][0]),
              (90 - 123.675) / 58.395, 1e-5);
  EXPECT_TRUE(Near(loader.Pixels(Numbers{170}),
                   MakeLoader().Pixels(Numbers{170}), 1e-5));
}

TEST(Loader, ResizesAndCutsTheCentre) {
  const Tensor whole = MakeLoader().Images(Numbers{5});
  const Tensor cut =
      MakeLoader("normalization: INVERTED size: 12 resize_to: 16")
          .Images(Numbers{5});
  EXPECT_TRUE(Near(cut, whole.slice(1, 2, 14).slice(2, 2, 14), 1e-6));
  const Tensor halved =
      MakeLoader("normalization: INVERTED size: 8").Images(Numbers{5});
  EXPECT_EQ(halved.sizes().vec(), (Numbers{1, 8, 8, 3}));
  EXPECT_TRUE(Near(Bytes(halved[0][2][5]), Integers({5, 45, 105}), 1e-5));
}

TEST(Loader, AugmentsOnTheSameScale) {
  const Loader loader = MakeLoader("");
  const auto flip = TextProto<AugmentConfig>("flip_probability: 1");
  EXPECT_TRUE(Near(loader.Images(Numbers{5}, flip),
                   loader.Images(Numbers{5}).flip(2), 1e-6));
}

TEST(Loader, ABlurFollowsTheInputsSize) {
  const auto blurred = [](const std::string& settings) {
    return MakeLoader("normalization: INVERTED size: 8")
        .Images(Numbers{5},
                TextProto<AugmentConfig>("blur_probability: 1 " + settings));
  };
  const Tensor scaled =
      blurred("min_blur_sigma: 4 max_blur_sigma: 4 blur_for_size: 32");
  EXPECT_TRUE(scaled.equal(blurred("min_blur_sigma: 1 max_blur_sigma: 1")));
  EXPECT_FALSE(scaled.equal(blurred("min_blur_sigma: 4 max_blur_sigma: 4")));
}

TEST(Loader, GivesEachPositionItsOwnViewAndReplaysIt) {
  const Loader loader = MakeLoader();
  const Tensor images = loader.Images(Numbers{5, 5}, Crops(), RandomKey(1));
  EXPECT_FALSE(images[0].equal(images[1]));
  EXPECT_TRUE(
      loader.Images(Numbers{5, 5}, Crops(), RandomKey(1)).equal(images));
  EXPECT_FALSE(
      loader.Images(Numbers{5, 5}, Crops(), RandomKey(2)).equal(images));
}

TEST(Loader, StacksTasks) {
  const std::vector<Draw> draws = {{2, {1, 30}, {2, 3, 31, 32}},
                                   {2, {50, 1}, {51, 52, 4, 5}}};
  const Episode e = MakeLoader().Tasks(draws, Crops());
  EXPECT_EQ(e.ways, 2);
  EXPECT_TRUE(
      Near(NumbersOf(e.support), Integers({1, 30, 50, 1}).view({2, 2}), 1e-5));
  EXPECT_TRUE(Near(NumbersOf(e.query),
                   Integers({2, 3, 31, 32, 51, 52, 4, 5}).view({2, 4}), 1e-5));
  EXPECT_TRUE(e.support_labels.equal(Integers({0, 1})));
  EXPECT_TRUE(e.query_labels.equal(Integers({0, 0, 1, 1})));
  // Green shows the crop alone.
  const Tensor crop = e.support[0][0].select(2, 1);
  EXPECT_FALSE(Near(e.support[1][0].select(2, 1), crop, 1e-4));
  EXPECT_FALSE(Near(e.query[0][0].select(2, 1), crop, 1e-4));
}

TEST(Loader, SupportViewsShowTheSameImagesDifferently) {
  const Tensor views =
      MakeLoader().SupportViews({2, {1, 30}, {2, 31}}, 3, Crops(), RandomKey());
  EXPECT_TRUE(Near(NumbersOf(views), Integers({1, 30}).repeat({3, 1}), 1e-5));
  EXPECT_FALSE(views[0].equal(views[1]));
  EXPECT_FALSE(views[1].equal(views[2]));
}

}  // namespace
}  // namespace fsl
