#include "fsl/packs/rotated.h"

#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace fsl {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

TEST(RotatedClasses, AreEachClassTurnedClockwiseInItsOwnSplit) {
  // Three images of 2 x 2, whose bytes count up.
  const auto bytes = std::make_shared<std::vector<uint8_t>>();
  for (uint8_t i = 0; i < 36; ++i) bytes->push_back(i);
  const Pack pack(
      {.size = 2,
       .classes = {{"a", Split::kTrain, 0, 1}, {"b", Split::kTest, 1, 2}}},
      {bytes, bytes->data()});
  const Pack rotated = WithRotatedClasses(pack).value();

  EXPECT_EQ(rotated.images(), 12);
  EXPECT_THAT(rotated.Classes(Split::kTest),
              ElementsAre(FieldsAre("b", Split::kTest, 4, 2),
                          FieldsAre("b, 90 degrees", Split::kTest, 6, 2),
                          FieldsAre("b, 180 degrees", Split::kTest, 8, 2),
                          FieldsAre("b, 270 degrees", Split::kTest, 10, 2)));
  const auto image = [&](int64_t i) {
    return std::vector(rotated.Pixels(i).begin(), rotated.Pixels(i).end());
  };
  EXPECT_THAT(image(1), ElementsAre(6, 7, 8, 0, 1, 2, 9, 10, 11, 3, 4, 5));
  EXPECT_THAT(image(5),
              ElementsAre(24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35));
  EXPECT_THAT(image(11),
              ElementsAre(27, 28, 29, 33, 34, 35, 24, 25, 26, 30, 31, 32));
}

TEST(RotatedClasses, RefuseALargePack) {
  const Pack large({.size = 84, .classes = {{"a", Split::kTrain, 0, 200'000}}},
                   nullptr);
  EXPECT_THAT(WithRotatedClasses(large).status().message(),
              testing::HasSubstr("smaller --size"));
}

}  // namespace
}  // namespace fsl
