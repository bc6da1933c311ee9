// Runs a real experiment program from nothing, twice, and once untrained.

#include <sys/wait.h>

#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "fsl/plan/stages.h"
#include "tests/tracking/example.h"

namespace fsl {
namespace {

// If a change of code moves these figures, it changes results: raise
// kNumericsVersion, and put the new version and the new figures here.
constexpr int kVersionOfFigures = 2;

// At the third step from random weights, before rounding has grown. The losses
// show each term's sign and weight, and the norms that it reaches the backbone.
// mutants.sh shows what they catch.
struct Early {
  std::string row, metric;
  double value;

  // In an inner loop, a rounding that flips one ReLU or one pooling can move a
  // loss by 0.5%, and a gradient by 4%.
  double Tolerance() const {
    const double share = row == "MAML" || row == "LLC" ? 0.02 : 0.001;
    return std::abs(value) * (metric.starts_with("loss") ? share : 10 * share);
  }
};
const std::vector<Early> kEarly = {
    {"FEAT+MLMT", "gradient_norm/cls_source", 2.8206},
    {"FEAT+MLMT", "gradient_norm/cls_target1", 4.45921},
    {"FEAT+MLMT", "gradient_norm/cls_target2", 5.3682},
    {"FEAT+MLMT", "gradient_norm/mda", 2.64012},
    {"FEAT+MLMT", "gradient_norm/mkd", 0.0480246},
    {"FEAT+MLMT", "loss/cls_source", 2.58848},
    {"FEAT+MLMT", "loss/cls_target1", 1.83054},
    {"FEAT+MLMT", "loss/cls_target2", 1.8437},
    {"FEAT+MLMT", "loss/mda", 9.27267},
    {"FEAT+MLMT", "loss/mkd", 1.61281},
    {"FEAT+MLMT", "loss/total", 26.4209},
    {"LLC", "gradient_norm/ck", 0.613673},
    {"LLC", "gradient_norm/cls", 3.66595},
    {"LLC", "loss/ck", -0.905152},
    {"LLC", "loss/cls", 1.76839},
    {"LLC", "loss/total", 0.863233},
    {"MAML", "loss/total", 1.68471},
    {"ProtoNet", "loss/total", 1.56905},
};

// A coarse check of whole runs. Another CPU rounds differently, and training
// amplifies that: instruction sets and thread counts move these accuracies by
// up to 4.2 points.
const std::map<std::string, double> kAccuracies = {
    {"ProtoNet", 59.84}, {"MAML", 37.89}, {"LLC", 34.80}, {"FEAT+MLMT", 54.96}};
constexpr double kAccuracyTolerance = 7;

Tracker RunProgram(const std::string& name, const std::string& flags = "") {
  const std::string command =
      "tests/reproduction/table --threads=2 --db=\"$TEST_TMPDIR\"/" + name +
      "/fsl.db " + flags;
  // NOLINTNEXTLINE(bugprone-command-processor): the text is the test's own.
  EXPECT_EQ(std::system(command.c_str()), 0) << command;
  return Tracker::OpenReadOnly(std::filesystem::path(testing::TempDir()) /
                               name / "fsl.db")
      .value();
}

const Tracker& FirstRun() {
  static const Tracker kTracker = RunProgram("first");
  return kTracker;
}

double Accuracy(const Tracker& tracker, const std::string& row) {
  return std::stod(
      Ask(tracker, "SELECT mean FROM results WHERE row_label = '" + row + "'"));
}

TEST(Reproduction, TwoRunsAgreeToTheBit) {
  const Tracker second = RunProgram("second");
  for (const char* sql :
       {"SELECT id, weights_hash, selected_step FROM runs ORDER BY id",
        "SELECT run_id, metric, step, quote(value) FROM step_metrics ORDER BY "
        "1, 2, 3",
        "SELECT run_id, episode, quote(value) FROM episode_metrics ORDER BY 1, "
        "2"}) {
    EXPECT_EQ(Ask(second, sql), Ask(FirstRun(), sql));
  }
  EXPECT_EQ(Ask(second, "SELECT count(*) FROM episode_metrics"), "200");
}

TEST(Reproduction, EachLossTermMatchesItsCommittedFigures) {
  EXPECT_EQ(kNumericsVersion, kVersionOfFigures);
  // At full strength, the reversal's sign shows within three steps.
  const Tracker early = RunProgram(
      "early",
      "--set='pretrain { epochs: 0 } eval { episodes: 1 allow_collapse: true } "
      "objective { mlmt { mda { reversal: 1 } } } train { steps: 3 "
      "optimizer { kind: SGD rate: 0.01 } validation { times: 0 } }'");
  for (const Early& figure : kEarly) {
    const std::string value = Ask(
        early,
        absl::StrCat("SELECT total(value) FROM step_metrics JOIN cells ON "
                     "run_id = train_id WHERE step = 3 AND metric = '",
                     figure.metric, "' AND row_label = '", figure.row, "'"));
    EXPECT_NEAR(std::stod(value), figure.value, figure.Tolerance())
        << figure.row << ", " << figure.metric;
  }
}

TEST(Reproduction, EndsNearTheCommittedAccuracies) {
  for (const auto& [row, accuracy] : kAccuracies)
    EXPECT_NEAR(Accuracy(FirstRun(), row), accuracy, kAccuracyTolerance) << row;
}

TEST(Reproduction, BeatsTheUntrainedNetwork) {
  const Tracker untrained =
      RunProgram("untrained",
                 "--set='pretrain { epochs: 0 } train { steps: 0 } eval { "
                 "allow_collapse: true }'");
  for (const auto& [row, accuracy] : kAccuracies) {
    EXPECT_GT(Accuracy(FirstRun(), row), Accuracy(untrained, row) + 5) << row;
  }
}

TEST(Reproduction, RecordsTheCodeAndTheMachine) {
  EXPECT_EQ(Ask(FirstRun(),
                "SELECT DISTINCT device, threads, host != '', device_name != "
                "'', version "
                "GLOB '2.*' FROM attempts JOIN library_versions USING (run_id, "
                "attempt) "
                "WHERE library = 'libtorch'"),
            "cpu|2|1|1|1");
}

}  // namespace
}  // namespace fsl
