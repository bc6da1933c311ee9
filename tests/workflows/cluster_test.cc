#include "fsl/cluster/cluster.h"

#include "tests/workflows/fixture.h"

namespace fsl {
namespace {

TEST_F(RunnerTest, ARunGoesOnFromALocalCommandToAJobAndBack) {
  const Selection one{.only = "^ProtoNet / 1", .overrides = Tiny()};
  const std::vector<Experiment> tables = Table1();
  const auto cells = OpenCells(tables, one, workspace).value();
  std::atomic<bool> stop = true;  // so each start takes one step
  workspace.stop = &stop;
  EXPECT_TRUE(absl::IsCancelled(RunTable(one)));
  EXPECT_OK(PrepareJobs(tables, one, cells, workspace));
  EXPECT_TRUE(absl::IsCancelled(
      RunJob(tables[0], cells[0], Stage::kPretrain, workspace)));
  stop = false;
  EXPECT_OK(RunTable(one));
  EXPECT_EQ(Sql("SELECT resumed_step FROM attempts JOIN runs ON id = run_id "
                "WHERE stage = 'pretrain' ORDER BY attempt"),
            "0\n1\n2");
}

}  // namespace
}  // namespace fsl
