#include "fsl/run/machine.h"

#include <ATen/ops/full.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "absl/cleanup/cleanup.h"
#include "fsl/base/log.h"

namespace fsl {
namespace {

TEST(ChooseDevices, PassesOverAGpuThatIsTooOldAndSaysWhy) {
  static std::string said;
  const absl::Cleanup restore = [before = logger.load()] { logger = before; };
  logger = [](const std::string& message, bool) { said += message; };
  const std::vector<Gpu> old = {{"V100", 70}},
                         both = {{"V100", 70}, {"T4", 75}};
  EXPECT_THAT(ChooseDevices("auto", {}).value(), testing::ElementsAre("cpu"));
  EXPECT_THAT(ChooseDevices("auto", both).value(),
              testing::ElementsAre("cuda:1"));
  EXPECT_THAT(ChooseDevices("cuda:1", both).value(),
              testing::ElementsAre("cuda:1"));
  EXPECT_EQ(said, "");
  EXPECT_THAT(ChooseDevices("auto", old).value(), testing::ElementsAre("cpu"));
  EXPECT_THAT(said, testing::HasSubstr("V100 has compute capability 7,"));
  EXPECT_THAT(ChooseDevices("cuda", both).status().message(),
              testing::HasSubstr("needs 7.5 or more"));
  EXPECT_THAT(ChooseDevices("cuda:2", both).status().message(),
              testing::HasSubstr("sees 2 CUDA devices"));
}

TEST(ChooseDevices, TakesEveryGpuOrAList) {
  const std::vector<Gpu> gpus = {{"T4", 75}, {"V100", 70}, {"H100", 90}};
  EXPECT_THAT(ChooseDevices("auto", gpus).value(),
              testing::ElementsAre("cuda:0", "cuda:2"));
  EXPECT_THAT(ChooseDevices("cuda:2,cpu", gpus).value(),
              testing::ElementsAre("cuda:2", "cpu"));
  EXPECT_FALSE(ChooseDevices("cuda:0,", gpus).ok());
}

TEST(SetUpMachine, EveryThreadTakesSubnormalNumbersAsZero) {
  const absl::Cleanup restore = [] { SetUpMachine("cpu", 1).IgnoreError(); };
  ASSERT_TRUE(SetUpMachine("cpu", 3).ok());
  const at::Tensor tiny = at::full({1 << 20}, 1e-20F);
  EXPECT_EQ(tiny.mul(tiny).view(at::kInt).count_nonzero().item<int64_t>(), 0);
}

}  // namespace
}  // namespace fsl
