// `fsl submit`, with a stand-in for sbatch that keeps the scripts, which the
// test then runs. tests/slurm/try.sh uses a real Slurm.

#include <fstream>

#include "tests/processes/process.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr char kSbatch[] = R"sh(#!/bin/bash
[[ $1 == --version ]] && exit
for ((id = 1; ; ++id)); do [[ -e $0.$id ]] || break; done
cat >"$0.$id"
echo "$*" >"$0.$id.options"
echo "$id;cluster"
)sh";

class SubmitTest : public testing::Test {
 protected:
  void SetUp() override {
    std::ofstream(sbatch_) << kSbatch;
    fs::permissions(sbatch_, fs::perms::owner_all);
  }
  std::string Run(std::vector<std::string> command, int status = 0,
                  int task = 0) {
    const Process process(std::move(command), folder_ / "log", [&] {
      setenv("PATH", (folder_.string() + ":/usr/bin:/bin").c_str(), 1);
      setenv("SLURM_ARRAY_TASK_ID", std::to_string(task).c_str(), 1);
      setenv("SLURM_CPUS_PER_TASK", "1", 1);
    });
    EXPECT_EQ(process.Wait(), status) << process.Log();
    return process.Log();
  }
  std::string Table(std::vector<std::string> command, const fs::path& database,
                    const std::string& seeds, int status = 0) {
    command.insert(command.end(),
                   {"--only=" + only_, "--seeds=" + seeds, "--set=" + set_,
                    "--threads=1", "--db=" + database.string()});
    return Run(command, status);
  }
  std::string Submit(const std::string& seeds,
                     const std::string& flag = "--nodry_run") {
    return Table({"tools/fsl", "submit", "table1_mini", flag}, database_,
                 seeds);
  }
  std::string Job(int array, int task, int status = 0) {
    return Run({"bash", absl::StrCat(sbatch_, ".", array)}, status, task);
  }
  std::string Report(const fs::path& database) {
    return Run({"tools/fsl", "report", "--db=" + database.string()});
  }
  void Merge() {
    Run({"tools/fsl", "merge", database_.parent_path() / "jobs",
         "--db=" + database_.string()});
  }

  const fs::path folder_ = FreshFolder();
  const fs::path database_ = folder_ / "it's $(here) `now`\n/fsl.db";
  const std::string sbatch_ = folder_ / "sbatch";
  std::string only_ = "^ProtoNet / 1-shot$", set_ = kBrief;
};

TEST_F(SubmitTest, TheMergedTableEqualsTheLocalOne) {
  Table({"experiments/table1_mini"}, database_, "0");
  // The pre-training and seed 0 are done.
  EXPECT_THAT(
      Submit("0,1,2"),
      ContainsRegex("^train +array 1, size 2\neval +array 2, size 2\n"));
  EXPECT_THAT(Content(sbatch_ + ".2.options"),
              HasSubstr("--dependency=afterany:1"));
  EXPECT_THAT(Job(2, 0, 1), HasSubstr("did not end"));
  const std::string submitted = Content(database_);
  for (const int array : {1, 2}) {
    for (const int task : {1, 0}) Job(array, task);
  }
  EXPECT_TRUE(Content(database_) == submitted);
  EXPECT_EQ(Submit("0,1,2", "--dry_run"), "# Nothing is left to run.\n");
  Merge();

  const fs::path local = folder_ / "local/fsl.db";
  Table({"experiments/table1_mini"}, local, "0,1,2");
  EXPECT_EQ(Results(database_), Results(local));
  EXPECT_EQ(Report(database_), Report(local));
}

TEST_F(SubmitTest, AFailedTrainingIsRecordedAndNotRepeatedByLaterJobs) {
  only_ = "MAML (Conv4) / 1";
  set_ += " learner { inner_loop { rate: 1e6 } }";
  Submit("0");
  Job(1, 0);
  Job(2, 0, 1);
  Job(3, 0, 1);
  Merge();
  EXPECT_THAT(Report(database_), ContainsRegex("\\| failed .*train: diverged"));
  EXPECT_EQ(Sql(database_, "SELECT count(*) FROM attempts"), "2");
}

TEST_F(SubmitTest, ADryRunPrintsTheScriptsAndWritesNothing) {
  const std::string scripts = Submit("0,1", "--dry_run");
  EXPECT_THAT(scripts, ContainsRegex("--array=0-0\n.*afterany:PRETRAIN\n.*"
                                     "--array=0-1\n.*afterany:TRAIN\n.*"
                                     "--cpus-per-task=1\n"));
  EXPECT_THAT(scripts, Not(HasSubstr("gres")));
  EXPECT_THAT(Table({"tools/fsl", "submit", "table1_mini", "--dry_run",
                     "--device=cuda", "--sbatch=--time=5"},
                    database_, "0"),
              HasSubstr("#SBATCH --gres=gpu:1\n#SBATCH --time=5\n"));
  EXPECT_THAT(Table({"tools/fsl", "submit", "table9"}, database_, "0", 2),
              HasSubstr("llc_table9"));
  EXPECT_FALSE(fs::exists(database_.parent_path()));
  EXPECT_FALSE(fs::exists(sbatch_ + ".1"));
}

}  // namespace
}  // namespace fsl
