// A database with made-up results over several seeds.

#ifndef TESTS_REPORT_SEEDED_TABLE_H_
#define TESTS_REPORT_SEEDED_TABLE_H_

#include <string>
#include <vector>

#include "tests/support/text_proto.h"
#include "tests/tracking/example.h"

namespace fsl {

// ExampleTable with a third runnable row, "Aug", and no results.
class SeededTableTest : public testing::Test {
 protected:
  void SetUp() override {
    table.MergeFrom(TextProto<Table>("row { label: 'Aug' layer {} }"));
    Table::Entry& entry = *table.mutable_row(1)->add_entry();
    entry.set_column("1-shot");
    entry.set_published(67);
    Add("");
    EXPECT_OK(tracker.BeginRun(ExampleRun("start", Stage::kPretrain), 0));
    EXPECT_OK(tracker.EndRun("start", {}));
  }

  // Adds Protobuf text to the table.
  void Add(const std::string& text) {
    table.MergeFrom(TextProto<Table>(text));
    EXPECT_OK(tracker.SaveTable("table1", table));
  }

  // A seed for each of `means`, with the runs ROW-train-SEED and ROW-eval-SEED.
  // Episodes differ much in difficulty, and alike for all. A negative mean
  // diverges.
  void Finish(const std::string& row, const std::vector<double>& means) {
    for (int seed = 0; seed < std::ssize(means); ++seed) {
      CellRecord cell = ExampleCell(row, column, seed);
      cell.scale = scale;
      cell.variant = variant;
      cell.dataset = dataset;
      cell.data_fingerprint = fingerprint;
      cell.recipe = absl::StrCat(training, "/", evaluation, "/", episodes);
      cell.backbone = backbone;
      cell.pretrain_id = "start";
      cell.train_id = absl::StrCat(row, tag, "-train-", seed);
      RunRecord run = ExampleRun(cell.train_id);
      run.parent_id = "start";
      run.parent_weights = start_weights;
      run.seed = seed;
      run.data_fingerprint = fingerprint;
      run.config = absl::StrCat("train { seed: ", seed, " steps: ", row.size(),
                                row[0] + 0, " ", training, " }");
      EXPECT_OK(tracker.BeginRun(run, 0));
      EXPECT_OK(tracker.LogSteps(
          run.id, std::vector<StepMetric>{{1, "loss/total", means[seed]},
                                          {2, "loss/total", 1},
                                          {2, "val/accuracy", 50}}));
      if (means[seed] < 0) {
        EXPECT_OK(tracker.EndRun(run.id, {RunStatus::kFailed, "diverged"}));
        cell.status = CellStatus::kFailed;
        cell.message = "train: diverged";
      } else {
        EXPECT_OK(tracker.EndRun(run.id, {.weights_hash = run.id}));
        cell.eval_id = absl::StrCat(row, tag, "-eval-", seed);
        Evaluate(run, cell.eval_id, means[seed]);
      }
      EXPECT_OK(tracker.SaveCell(cell));
    }
  }

  Tracker tracker = Tracker::Open(FreshFolder() / "fsl.db").value();
  Table table = ExampleTable();
  // For the next Finish.
  std::string column = "1-shot", scale = "small", dataset = "mini",
              fingerprint = "f1", tag, training, evaluation,
              start_weights = "beef", backbone, variant;
  int episodes = 20;
  bool seen = false;  // the test classes

 private:
  void Evaluate(RunRecord run, const std::string& id, double mean) {
    run.parent_id = std::exchange(run.id, id);
    run.stage = Stage::kEval;
    run.config =
        absl::StrCat("eval { episodes: ", episodes, " ", evaluation, " }");
    std::vector<double> values(episodes);
    for (int i = 0; i < episodes; ++i)
      values[i] = mean + (i % 2 == 0 ? 20 : -20);
    EXPECT_OK(tracker.BeginRun(run, 0));
    RunOutcome outcome = Accuracies(values);
    outcome.may_have_seen_test_classes = seen;
    EXPECT_OK(tracker.EndRun(id, outcome));
  }
};

}  // namespace fsl

#endif  // TESTS_REPORT_SEEDED_TABLE_H_
