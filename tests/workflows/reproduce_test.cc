#include "fsl/workflows/reproduce.h"

#include "tests/workflows/fixture.h"

namespace fsl {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class ReproduceTest : public RunnerTest {
 protected:
  absl::Status Again(const std::string& dataset = "") {
    out.str("");
    return Reproduce(
        {Sql("SELECT coalesce(eval_id, train_id) FROM cells"), dataset, false},
        workspace, view);
  }
};

TEST_F(ReproduceTest, NeedsTheRecordAloneAndChangesNothing) {
  EXPECT_OK(RunTable({.only = "FEAT+MLMT (WRN) / 1", .overrides = Tiny()}));
  std::filesystem::remove_all(workspace.store().folder);
  const std::string before = Content(workspace.database);
  workspace.machine.commit = "later";
  EXPECT_OK(Again());
  EXPECT_THAT(
      out.str(),
      ContainsRegex("Every bit.*pretrain, train, eval: commit \\| - +"
                    "\\| later .*The same: config, data, machine, results"));
  EXPECT_EQ(Content(workspace.database), before);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder), {}), 1);
}

TEST_F(ReproduceTest, NamesOtherResultsDataAndMachines) {
  EXPECT_OK(RunTable({.only = "^ProtoNet / 1", .overrides = Tiny()}));
  EXPECT_OK(Database::Open(workspace.database, Database::Access::kWrite)
                ->Script("UPDATE episode_metrics SET value = 1 WHERE episode = "
                         "2; UPDATE attempts SET instruction_set = 'VAX'"));
  EXPECT_TRUE(absl::IsAborted(Again()));
  EXPECT_THAT(
      out.str(),
      ContainsRegex("instruction set \\| VAX.*first in episode 2 \\| 1 "));
  EXPECT_TRUE(absl::IsAborted(Again("demo_shifted_a")));
  EXPECT_THAT(out.str(),
              ContainsRegex("Other data.*fingerprint.*first at step 1"));
}

TEST_F(ReproduceTest, AFailureReproducesToo) {
  EXPECT_FALSE(
      RunTable({.only = "MAML (Conv4) / 1",
                .overrides = Tiny("learner { inner_loop { rate: 1e6 } }")})
          .ok());
  EXPECT_OK(Again());
  EXPECT_THAT(out.str(), HasSubstr("failed again"));
}

}  // namespace
}  // namespace fsl
