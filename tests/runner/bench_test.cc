#include "fsl/runner/bench.h"

#include <c10/util/Exception.h>

#include "fsl/runner/execute.h"
#include "tests/runner/fixture.h"

namespace fsl {
namespace {

TEST(Bench, TimesEveryWorkloadAtATinySize) {
  for (Workload workload : Workloads(/*paper_sizes=*/false)) {
    Override(TextProto<RunConfig>(R"pb(
               input { size: 16 }
               episode { queries: 1 }
               backbone {
                 conv4 { width: 2 }
                 resnet12 { width: 2 }
                 wrn { widen: 1 }
               }
               eval { episodes: 2 }
             )pb"),
             workload.config);
    const absl::StatusOr<Speed> speed =
        TimeWorkload(workload, "cpu", /*seconds=*/0);
    ASSERT_TRUE(speed.ok()) << speed.status();
    EXPECT_EQ(speed->operations > 0, workload.kind == Workload::kTraining ||
                                         workload.kind == Workload::kTest)
        << workload.name;
  }
}

TEST(Caught, NamesTheSettingsThatSaveMemory) {
  EXPECT_THAT(Caught([]() -> absl::Status {
                C10_THROW_ERROR(OutOfMemoryError, "CUDA");
              }),
              IsError(absl::StatusCode::kAborted,
                      "out of memory. Set backbone.recompute"));
}

}  // namespace
}  // namespace fsl
