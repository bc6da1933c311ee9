#include "fsl/packs/demo.h"

#include <set>
#include <vector>

#include "gtest/gtest.h"

namespace fsl {
namespace {

TEST(DemoTest, HasTheSameBytesOnEveryMachine) {
  EXPECT_EQ(MakeDemoPack().info().fingerprint,
            "61d9410d7987645edc17ef2c589f1a849b0053b171db5a9da3e6541697088bd3");
}

TEST(DemoTest, HasMiniImageNetsSplitAndNoImageTwice) {
  const Pack pack = MakeDemoPack();
  EXPECT_EQ(pack.Classes(Split::kTrain).size(), 64);
  EXPECT_EQ(pack.Classes(Split::kVal).size(), 16);
  EXPECT_EQ(pack.Classes(Split::kTest).size(), 20);
  std::set<std::vector<uint8_t>> images;
  for (const PackClass& each : pack.info().classes) {
    for (int64_t i = 0; i < each.count; ++i) {
      const auto pixels = pack.Pixels(each.first + i);
      images.emplace(pixels.begin(), pixels.end());
    }
  }
  EXPECT_EQ(images.size(), 6000);
  EXPECT_THROW(pack.Pixels(6000), std::out_of_range);
}

TEST(DemoTest, AShiftedVariantHasItsOwnClassesAndPixels) {
  const Pack shifted = MakeDemoPack("cub");
  EXPECT_EQ(shifted.info().classes.at(0).name, "cub00");
  EXPECT_EQ(shifted.info().fingerprint,
            "d91aa610968fc9eedb96fec1316a025a029d0449bd04d9bd90a2c97523163a85");
}

}  // namespace
}  // namespace fsl
