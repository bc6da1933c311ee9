#include "fsl/run/machine.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "absl/cleanup/cleanup.h"
#include "fsl/base/log.h"

namespace fsl {
namespace {

TEST(ChooseDevice, PassesOverAGpuThatIsTooOldAndSaysWhy) {
  static std::string said;
  const absl::Cleanup restore = [before = logger.load()] { logger = before; };
  logger = [](const std::string& message, bool) { said += message; };
  const std::vector<Gpu> old = {{"V100", 70}},
                         both = {{"V100", 70}, {"T4", 75}};
  EXPECT_EQ(ChooseDevice("auto", {}).value(), "cpu");
  EXPECT_EQ(ChooseDevice("auto", both).value(), "cuda:1");
  EXPECT_EQ(ChooseDevice("cuda:1", both).value(), "cuda:1");
  EXPECT_EQ(said, "");
  EXPECT_EQ(ChooseDevice("auto", old).value(), "cpu");
  EXPECT_THAT(said, testing::HasSubstr("V100 has compute capability 7,"));
  EXPECT_THAT(ChooseDevice("cuda", both).status().message(),
              testing::HasSubstr("needs 7.5 or more"));
  EXPECT_THAT(ChooseDevice("cuda:2", both).status().message(),
              testing::HasSubstr("sees 2 CUDA devices"));
}

}  // namespace
}  // namespace fsl
