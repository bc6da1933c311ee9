#include "fsl/data/augment.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "tests/support/text_proto.h"

namespace fsl {
namespace {

constexpr int kDraws = 20000;
constexpr int kSide = 200;
constexpr char kStrong[] = R"(
  min_crop_area: 0.5 jitter_probability: 0.8
  brightness: 0.8 contrast: 0.6 saturation: 1.5 hue: 0.2
  grey_probability: 0.2 flip_probability: 0.5
  blur_probability: 0.4 min_blur_sigma: 0.1 max_blur_sigma: 2)";

std::vector<View> DrawViews(const AugmentConfig& config, int side = kSide) {
  std::vector<View> views(kDraws);
  for (int i = 0; i < kDraws; ++i) {
    views[i] = DrawView(config, side, RandomKey(3).Fork(i));
  }
  return views;
}

std::vector<View> DrawViews(const std::string& config, int side = kSide) {
  return DrawViews(TextProto<AugmentConfig>(config), side);
}

template <typename Predicate>
double Share(const std::vector<View>& views, const Predicate& predicate) {
  return static_cast<double>(std::ranges::count_if(views, predicate)) / kDraws;
}

void ExpectUniform(std::vector<double> values, double low, double high) {
  ASSERT_GT(values.size(), 2000);
  std::ranges::sort(values);
  EXPECT_GE(values.front(), low - 0.01 * (high - low));
  EXPECT_LE(values.back(), high + 0.01 * (high - low));
  for (const double quantile : {0.01, 0.25, 0.5, 0.75, 0.99}) {
    EXPECT_NEAR(values[static_cast<size_t>(quantile * values.size())],
                std::lerp(low, high, quantile), 0.025 * (high - low));
  }
}

TEST(DrawView, ChangesNothingByDefault) {
  const auto unchanged = [](const View& v) {
    return !v.crop && v.shift_down == 0 && v.shift_right == 0 &&
           v.jitter.empty() && !v.grey && v.blur_sigma == 0 && !v.flip;
  };
  EXPECT_EQ(Share(DrawViews(""), unchanged), 1);
}

TEST(DrawView, GatesOperationsIndependentlyAtTheirProbabilities) {
  std::vector<int> counts(16);
  for (const View& v : DrawViews(kStrong)) {
    ++counts[!v.jitter.empty() + 2 * v.grey + 4 * (v.blur_sigma > 0) +
             8 * v.flip];
  }
  const double probabilities[] = {0.8, 0.2, 0.4, 0.5};
  for (int set = 0; set < 16; ++set) {
    double expected = kDraws;
    for (int i = 0; i < 4; ++i) {
      expected *= set >> i & 1 ? probabilities[i] : 1 - probabilities[i];
    }
    EXPECT_NEAR(counts[set], expected, 4 * std::sqrt(expected)) << set;
  }
}

TEST(DrawView, DrawsAmountsUniformly) {
  std::map<Jitter::Kind, std::vector<double>> amounts;
  std::vector<double> sigmas;
  for (const View& v : DrawViews(kStrong)) {
    for (const Jitter& j : v.jitter) amounts[j.kind].push_back(j.amount);
    if (v.blur_sigma > 0) sigmas.push_back(v.blur_sigma);
  }
  ExpectUniform(amounts[Jitter::kBrightness], 0.2, 1.8);
  ExpectUniform(amounts[Jitter::kContrast], 0.4, 1.6);
  ExpectUniform(amounts[Jitter::kSaturation], 0, 2.5);
  ExpectUniform(amounts[Jitter::kHue], -0.2, 0.2);
  ExpectUniform(sigmas, 0.1, 2);
}

TEST(DrawView, JittersInEveryOrderEquallyOften) {
  std::map<std::string, int> orders;
  for (const View& v : DrawViews(kStrong)) {
    std::string order;
    for (const Jitter& j : v.jitter) order += "bcsh"[j.kind];
    if (!order.empty()) ++orders[order];
  }
  EXPECT_EQ(orders.size(), 24);
  for (const auto& [order, count] : orders) {
    EXPECT_NEAR(count, 0.8 * kDraws / 24, 110) << order;
  }
}

TEST(DrawView, CropsAreUniformInAreaAspectAndPlace) {
  std::vector<double> areas, log_ratios, tops, lefts;
  for (const View& v : DrawViews("min_crop_area: 0.3", 1000)) {
    const Box box = v.crop.value();
    const double area = box.height * box.width / 1e6;
    EXPECT_GT(area, 0.298);
    if (area > 0.74) continue;  // Some of these do not fit, and are redrawn.
    areas.push_back(area);
    log_ratios.push_back(std::log(1.0 * box.width / box.height));
    tops.push_back((box.top + 0.5) / (1001 - box.height));
    lefts.push_back((box.left + 0.5) / (1001 - box.width));
  }
  ExpectUniform(areas, 0.3, 0.74);
  ExpectUniform(log_ratios, std::log(0.75), -std::log(0.75));
  ExpectUniform(tops, 0, 1);
  ExpectUniform(lefts, 0, 1);
}

TEST(DrawView, CropsStayInsideTheImage) {
  for (const int side : {1, 2, 7, 84}) {
    const auto inside = [&](const View& v) {
      const Box b = v.crop.value_or(Box{0, 0, side, side});
      return b.top >= 0 && b.left >= 0 && b.height > 0 && b.width > 0 &&
             b.top + b.height <= side && b.left + b.width <= side;
    };
    EXPECT_EQ(Share(DrawViews("min_crop_area: 0.08", side), inside), 1) << side;
    EXPECT_EQ(Share(DrawViews("min_crop_area: 0.99", side), inside), 1) << side;
  }
}

TEST(DrawView, ShiftsUniformlyUpToThePadding) {
  std::map<std::pair<int, int>, int> counts;
  for (const View& v : DrawViews("shift: 2")) {
    ++counts[{v.shift_down, v.shift_right}];
  }
  for (int i = 0; i < 25; ++i) {
    EXPECT_NEAR((counts[{i / 5 - 2, i % 5 - 2}]), kDraws / 25.0, 115) << i;
  }
  EXPECT_EQ(counts.size(), 25);
}

TEST(DrawView, LeavingOperationsOutKeepsTheOthersDraws) {
  auto config = TextProto<AugmentConfig>(kStrong);
  const std::vector<View> full = DrawViews(config);
  config.clear_min_crop_area();
  config.clear_jitter_probability();
  const std::vector<View> reduced = DrawViews(config);
  EXPECT_TRUE(std::ranges::equal(full, reduced, [](auto& a, auto& b) {
    return a.grey == b.grey && a.blur_sigma == b.blur_sigma && a.flip == b.flip;
  }));
}

// torchvision refuses these sizes.
TEST(Blur, KeepsAFlatImageSmallerThanItsKernel) {
  for (const int side : {1, 2, 5}) {
    Image<double> image(side, side);
    std::ranges::fill(image.values, 0.4);
    for (const double v : Blur(image, 4.0).values) EXPECT_NEAR(v, 0.4, 1e-12);
  }
}

}  // namespace
}  // namespace fsl
