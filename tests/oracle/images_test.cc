// Image operations, alone and composed, against torchvision.

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <string>

#include "fsl/data/augment.h"
#include "tests/oracle/golden.h"
#include "tests/support/noise.h"

namespace fsl {
namespace {

using nlohmann::json;

View ParseView(const json& j) {
  const std::map<std::string, Jitter::Kind> kinds = {
      {"brightness", Jitter::kBrightness},
      {"contrast", Jitter::kContrast},
      {"saturation", Jitter::kSaturation},
      {"hue", Jitter::kHue}};
  View view{.grey = j.value("grey", false),
            .blur_sigma = j.value("blur", 0.0),
            .flip = j.value("flip", false)};
  if (j.contains("crop")) {
    const std::vector<int> box = j["crop"];
    view.crop = Box{box[0], box[1], box[2], box[3]};
  }
  if (j.contains("shift")) {
    view.shift_down = j["shift"][0];
    view.shift_right = j["shift"][1];
  }
  for (const json& step : j.value("jitter", json::array())) {
    view.jitter.push_back({kinds.at(step[0]), step[1]});
  }
  return view;
}

template <typename T>
std::vector<double> Transformed(const json& data) {
  const int stored = data.at("stored");
  Image<T> image(stored, stored);
  std::vector<double> noise(image.values.size());
  FillWithNoise("image", noise);
  std::ranges::transform(noise, image.values.begin(), [](double u) {
    return static_cast<T>(std::clamp(0.5 + u, 0.0, 1.0));
  });
  const json& view = data.at("view");
  image = ApplyView(ParseView(view), JsonProto<InputConfig>(view.at("input")),
                    image);
  return {image.values.begin(), image.values.end()};
}

using Views = testing::TestWithParam<GoldenCase>;

TEST_P(Views, MatchTorchvision) {
  const json& data = GetParam().data;
  const json& digest = data.at("expected").at("image");
  EXPECT_TRUE(
      MatchesDigest(Transformed<double>(data), digest, data.at("tolerance")));
  EXPECT_TRUE(MatchesDigest(Transformed<float>(data), digest, 1e-5));
}

INSTANTIATE_TEST_SUITE_P(, Views, testing::ValuesIn(GoldenCases("images")),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace fsl
