// `fsl submit`, with stand-ins for Slurm's commands. sbatch keeps the scripts,
// which the test then runs. tests/slurm/try.sh uses a real Slurm.

#include <chrono>
#include <fstream>
#include <thread>

#include "tests/processes/process.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;
using testing::ContainsRegex;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

constexpr char kSbatch[] = R"sh([[ $1 == --version ]] && exit
for ((id = 1; ; ++id)); do [[ -e $0.$id ]] || break; done
cat >"$0.$id"
echo "$*" >"$0.$id.options"
)sh";

constexpr char kEndless[] =
    "input { size: 16 } pretrain { epochs: 0 } train { steps: 1000000 }";

class SubmitTest : public testing::Test {
 protected:
  void SetUp() override {
    Sbatch(R"(echo "$id;cluster")");
    Command("scontrol", "");
    Command("scancel", "");
  }
  // Its calls are listed in NAME.calls.
  void Command(const std::string& name, const std::string& body) {
    std::ofstream(folder_ / name) << "#!/bin/bash\necho \"$*\" >>\"$0.calls\"\n"
                                  << body << "\n";
    fs::permissions(folder_ / name, fs::perms::owner_all);
  }
  void Sbatch(const std::string& answer) {
    Command("sbatch", kSbatch + answer);
  }
  std::string Calls(const std::string& name) {
    return Content(folder_ / (name + ".calls"));
  }
  std::string Options(int array) {
    return Content(absl::StrCat(sbatch_, ".", array, ".options"));
  }
  void EmptyTheQueue() {
    for (int id = 1; fs::remove(absl::StrCat(sbatch_, ".", id));) ++id;
  }
  // As the last task of array 70, whose own id is the array's.
  Process Start(std::vector<std::string> command, int task = 0) {
    fs::remove(folder_ / "log");
    return {std::move(command), folder_ / "log", [&] {
              setenv("PATH", (folder_.string() + ":/usr/bin:/bin").c_str(), 1);
              setenv("SLURM_JOB_ID", "70", 1);
              setenv("SLURM_ARRAY_JOB_ID", "70", 1);
              setenv("SLURM_ARRAY_TASK_ID", std::to_string(task).c_str(), 1);
              setenv("SLURM_CPUS_PER_TASK", "1", 1);
            }};
  }
  std::string Run(std::vector<std::string> command, int status = 0,
                  int task = 0) {
    const Process process = Start(std::move(command), task);
    EXPECT_EQ(process.Wait(), status) << process.Log();
    return process.Log();
  }
  void RunOutOfTime(int array, int task) {
    const Process job =
        Start({"bash", absl::StrCat(sbatch_, ".", array)}, task);
    while (job.IsAlive() && !(fs::exists(folder_ / "log") &&
                              job.Log().find("started") != std::string::npos))
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    job.Signal(SIGUSR1);
    EXPECT_EQ(job.Wait(), 75) << job.Log();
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
  std::string Refusal() {
    return Table({"tools/fsl", "submit", "table1_mini"}, database_, "0", 2);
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
  EXPECT_THAT(Options(2), HasSubstr("--dependency=afterany:1"));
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

TEST_F(SubmitTest, ATaskOutOfTimeRequeuesOnlyItself) {
  set_ = kEndless;
  Submit("0,1");
  RunOutOfTime(1, 1);
  EXPECT_THAT(Calls("scontrol"), EndsWith("\nrequeue 70_1\n"));
}

TEST_F(SubmitTest, ABannerIsNotTakenForTheId) {
  // Only jobs 1 to 3 are ours.
  Command("scontrol", R"sh([[ $2 == job ]] || exit 0
    options=$(cat "${0%/*}/sbatch.$3.options" 2>/dev/null) || options=/else
    echo "   WorkDir=${options#*--chdir=}")sh");
  for (const char* answer :
       {R"(printf 'Welcome; 12 nodes are down\n\n%s\n' $id)",
        R"(printf '%s;cluster\n2 days to maintenance\n' $id)",
        R"(printf '==\r\n %s \r\n== 5000\r\n' $id)",
        R"(printf '\e[1;31mNotice\n\e[0m%s' $id)",
        R"(printf 'Hours left:\n5000\n%s\nIn the queue:\n17\n' $id)",
        R"(echo "Submitted batch job $id")"}) {
    SCOPED_TRACE(answer);
    EmptyTheQueue();
    Sbatch(answer);
    EXPECT_THAT(Submit("0"), HasSubstr("eval      array 3, size 1\n"));
    EXPECT_THAT(Options(2), EndsWith(" --dependency=afterany:1\n"));
    EXPECT_THAT(Options(3), EndsWith(" --dependency=afterany:2\n"));
  }
  Sbatch("echo Welcome");
  EXPECT_THAT(Refusal(), ContainsRegex("no one job id.*Welcome.*squeue"));
}

TEST_F(SubmitTest, ArraysKeepToTheSitesLimit) {
  for (const char* config :
       {"MaxArraySize            = 2\nSchedulerParameters     = (null)",
        "MaxArraySize = 1001\nSchedulerParameters = defer,max_array_tasks=2,x",
        "MaxArraySize = 2\nSchedulerParameters = max_array_tasks=500"}) {
    SCOPED_TRACE(config);
    EmptyTheQueue();
    Command("scontrol", absl::StrCat("echo 'MaxJobCount = 1\n", config, "'"));
    EXPECT_THAT(
        Submit("0,1,2"),
        ContainsRegex("train +array 2, size 2\ntrain +array 3, size 1\n"
                      "eval +array 4, size 2\neval +array 5, size 1\n"));
    EXPECT_THAT(Content(sbatch_ + ".3"),
                ContainsRegex("--array=0-0\n.* 0\\) job=[^\n]*--seeds=2"));
    EXPECT_THAT(Options(5), EndsWith("afterany:2:3\n"));
  }
}

TEST_F(SubmitTest, ASiteWithoutArraysGetsPlainJobs) {
  Command("scontrol", "echo 'MaxArraySize = 0'");
  set_ = kEndless;
  Submit("0,1");
  EXPECT_THAT(Content(sbatch_ + ".2"), Not(ContainsRegex("array|ARRAY")));
  RunOutOfTime(2, 9);
  EXPECT_THAT(Calls("scontrol"), EndsWith("\nrequeue 70\n"));
}

TEST_F(SubmitTest, ARefusalCancelsWhatWasSubmitted) {
  Sbatch(R"(((id < 3)) && echo "$id;far")");
  EXPECT_THAT(Refusal(), ContainsRegex("refused the eval jobs.*cancelled"));
  EXPECT_EQ(Calls("scancel"), "--clusters=far 2 1\n");
  EmptyTheQueue();
  Command("scancel", "false");
  EXPECT_THAT(Refusal(),
              ContainsRegex("still queued.*scancel --clusters=far 2 1"));
}

}  // namespace
}  // namespace fsl
