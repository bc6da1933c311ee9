// Runs a real experiment program from nothing, twice, and once untrained.

#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <map>
#include <string>

#include "fsl/runner/stages.h"
#include "tests/tracking/example.h"

namespace fsl {
namespace {

// If a change moves these figures, it changes results: raise kNumericsVersion,
// and put the new version and the new figures here.
constexpr int kVersionOfFigures = 2;

struct Figures {
  double accuracy;
  // The loss at the third step from random weights.
  double early_loss;
  // Relative. In an inner loop, a rounding that flips one ReLU or one pooling
  // can move the loss by 0.5%.
  double early_loss_tolerance = 1e-3;
};
const std::map<std::string, Figures> kFigures = {
    {"ProtoNet", {59.84, 1.56905}},
    {"MAML", {37.89, 1.69271, 0.02}},
    {"LLC", {34.80, 0.863233, 0.02}},
    {"FEAT+MLMT", {54.96, 26.4225}},
};

// Another CPU rounds differently, and training amplifies that: instruction sets
// and thread counts move these accuracies by up to 4.2 points.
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
  EXPECT_EQ(Ask(second, "SELECT count(*) FROM episode_metrics"), "240");
}

TEST(Reproduction, MatchesTheCommittedFigures) {
  EXPECT_EQ(kNumericsVersion, kVersionOfFigures);
  const Tracker early = RunProgram(
      "early",
      "--set='pretrain { epochs: 0 } eval { episodes: 1 allow_collapse: true } "
      "train { steps: 3 "
      "optimizer { kind: SGD rate: 0.01 } validation { times: 0 } }'");
  for (const auto& [row, figures] : kFigures) {
    EXPECT_NEAR(Accuracy(FirstRun(), row), figures.accuracy, kAccuracyTolerance)
        << row;
    EXPECT_NEAR(
        std::stod(Ask(
            early,
            "SELECT value FROM step_metrics JOIN cells ON run_id = train_id "
            "WHERE metric = 'loss/total' AND step = 3 AND row_label = '" +
                row + "'")),
        figures.early_loss, figures.early_loss_tolerance * figures.early_loss)
        << row;
  }
}

TEST(Reproduction, BeatsTheUntrainedNetwork) {
  const Tracker untrained =
      RunProgram("untrained",
                 "--set='pretrain { epochs: 0 } train { steps: 0 } eval { "
                 "allow_collapse: true }'");
  for (const auto& [row, figures] : kFigures) {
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
