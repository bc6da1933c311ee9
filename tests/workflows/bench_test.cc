#include "fsl/cost/bench.h"

#include "fsl/kernels/trust.h"
#include "fsl/run/execute.h"
#include "fsl/workflows/single.h"
#include "tests/workflows/fixture.h"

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
    const bool has_backbone = workload.kind != Workload::kHead &&
                              workload.kind != Workload::kTracking;
    EXPECT_EQ(speed->operations > 0, has_backbone) << workload.name;
    EXPECT_EQ(speed->estimate.seconds > 0, has_backbone) << workload.name;
  }
}

TEST(Caught, NamesTheSettingsThatSaveMemory) {
  EXPECT_THAT(Caught([]() -> absl::Status {
                C10_THROW_ERROR(OutOfMemoryError, "CUDA");
              }),
              IsError(absl::StatusCode::kAborted,
                      "out of memory. Set backbone.precision"));
}

TEST_F(RunnerTest, TrainsOnThePlainPathAfterAFailedCheckAndRecordsIt) {
  const auto loss = [&](const char* database) {
    workspace.database = folder / database / "fsl.db";
    EXPECT_OK(Print(TrainConfigFile("experiments/examples/llc.textproto",
                                    Tiny(), workspace)));
    return std::stod(
        Sql("SELECT value FROM step_metrics JOIN runs ON id = run_id "
            "WHERE stage = 'pretrain' AND metric = 'loss/total' AND step = 1"));
  };
  constexpr char kFailed[] =
      "SELECT metric, count(*) FROM step_metrics WHERE step = 0 AND metric "
      "LIKE 'failed%' GROUP BY 1";
  const double fused = loss("fused");
  EXPECT_EQ(Sql(kFailed), "");
  Passes("batch norm and pooling in Float", at::kCPU,
         [] { TORCH_CHECK(false, "a test's wish"); });
  EXPECT_NEAR(loss("plain"), fused, 1e-4);
  EXPECT_EQ(Sql(kFailed), "failed_check/batch norm and pooling in Float|3");
}

}  // namespace
}  // namespace fsl
