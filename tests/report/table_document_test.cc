#include "fsl/report/table_document.h"

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_split.h"
#include "fsl/report/markdown.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/tracking/example.h"

namespace fsl {
namespace {

using ::testing::ContainsRegex;

using ::testing::HasSubstr;
using ::testing::Not;

class TableDocumentTest : public testing::Test {
 protected:
  void SetUp() override { WriteExample(tracker_); }

  void Finish(CellRecord cell, std::vector<double> accuracies) {
    cell.eval_id = std::to_string(++runs_);
    EXPECT_OK(tracker_.BeginRun(ExampleRun(cell.eval_id, Stage::kEval), 0));
    EXPECT_OK(tracker_.EndRun(cell.eval_id, Accuracies(std::move(accuracies))));
    EXPECT_OK(tracker_.SaveCell(cell));
  }
  void Stop(CellRecord cell, CellStatus status, const std::string& message) {
    cell.status = status;
    cell.message = message;
    if (status == CellStatus::kMissing) cell.data_fingerprint = "";
    EXPECT_OK(tracker_.SaveCell(cell));
  }
  absl::StatusOr<Document> Make() {
    return TableDocument(MeasureTable(tracker_, selection_).value());
  }
  std::string Text() { return Markdown(Make().value()); }

  Tracker tracker_ = Tracker::Open(FreshFolder() / "fsl.db").value();
  TableSelection selection_ = {"table1", "small", "", {"f1"}, 1, {0}, ""};
  int runs_ = 0;
};

TEST_F(TableDocumentTest, ShowsEachKindOfCell) {
  Stop(ExampleCell("MAML", "1-shot"), CellStatus::kFailed, "loss is <nan>");
  Stop(ExampleCell("MAML", "5-shot"), CellStatus::kFailed, "loss is <nan>");
  EXPECT_EQ(Text(), R"(## Table 1

- Scale: small; numerics version 1
- Data: mini, fingerprint f1
- Training seed: 0 (n=1, so the spread over seeds is unknown)
- Accuracy in percent, mean ± 95% interval over 4 episodes

### Others

| Method          | 1-shot measured | published    | 5-shot measured | published |
|-----------------|-----------------|--------------|-----------------|-----------|
| Old             | quoted          | 43.50        | quoted          | -         |

### Ours

| Method          | 1-shot measured | published    | 5-shot measured | published |
|-----------------|-----------------|--------------|-----------------|-----------|
| MAML            | failed          | -            | failed          | -         |
| LLC             | 50.00 ± 9.80    | 68.25 ± 0.20 | not run         | -         |
|   ↳ consistency | 80.00 ± 0.98    |              |                 |           |

Failed: MAML / 1-shot; MAML / 5-shot

    loss is <nan>

- Departure from the recipe: Crops come from 84-pixel files.

Short schedules.

At small scale, rows fine-tune a small pre-trained network, and all seeds share it. Compare rows
with each other, not with the published figures; `--scale=paper` follows the papers' protocol.
)");
}

TEST_F(TableDocumentTest, DemoFiguresAreNeverCalledMeasured) {
  CellRecord cell = ExampleCell("MAML", "1-shot");
  cell.scale = cell.dataset = selection_.scale = "demo";
  cell.benchmark = "";
  Finish(cell, {30, 30});
  EXPECT_THAT(Text(), HasSubstr("| 1-shot demo "));
  EXPECT_THAT(Text(), Not(HasSubstr("measured")));
  EXPECT_THAT(Text(),
              HasSubstr("other data: mini_imagenet. These runs used demo."));
  EXPECT_THAT(Text(), HasSubstr("not the papers' experiment"));
  EXPECT_THAT(
      Text(),
      HasSubstr("\n    tools/bazel run //experiments:table1 -- --scale=small"));
}

TEST_F(TableDocumentTest, ANameAloneDoesNotMakeTheBenchmark) {
  CellRecord cell = ExampleCell("MAML", "1-shot");
  cell.dataset = std::exchange(cell.benchmark, "");
  Finish(cell, {30, 30});
  EXPECT_THAT(Text(),
              HasSubstr("did not recognise the classes of mini_imagenet"));
}

TEST_F(TableDocumentTest, AColumnShowsItsOwnMetricFirst) {
  Table table = ExampleTable();
  table.mutable_column(0)->set_metric("consistency");
  EXPECT_OK(tracker_.SaveTable("table1", table));
  EXPECT_THAT(
      Text(),
      ContainsRegex(
          "LLC +\\| 80.00 ± 0.98 +\\| 68.25[^\n]*\n[^\n]*accuracy +\\| 50.00"));
  EXPECT_EQ(Ask(tracker_, "SELECT metric FROM results WHERE published = 68.25"),
            "consistency");
}

TEST_F(TableDocumentTest, PoolsFinishedSeedsAndCountsFailedOnes) {
  Finish(ExampleCell("MAML", "1-shot", 0), {0, 0});  // rerun below
  Finish(ExampleCell("MAML", "1-shot", 0), {40, 60});
  Finish(ExampleCell("MAML", "1-shot", 1), {54, 50});
  Finish(ExampleCell("MAML", "1-shot", 2), {50, 58});
  Stop(ExampleCell("MAML", "1-shot", 3), CellStatus::kFailed, "diverged");
  Finish(ExampleCell("MAML", "1-shot", 4), {0, 0});  // not selected
  selection_.seeds = {0, 1, 2, 3};
  // The episodes average 48 and 56, and the seeds 50, 52 and 54.
  EXPECT_THAT(Text(), ContainsRegex("MAML +\\| 52.00 ± 5.54 [^\n]*\n"
                                    "[^\n]*sd 2.00, n=3 [^\n]*\n"
                                    "[^\n]*1 failed"));
  EXPECT_THAT(Text(), HasSubstr("Failed: MAML / 1-shot (seed 3)"));
  EXPECT_THAT(Text(), ContainsRegex("50.00 ± 9.80[^\n]*\n[^\n]*\\| n=1 "));
  EXPECT_THAT(Text(), Not(HasSubstr("sd 0")));
}

TEST_F(TableDocumentTest, NeverPoolsOtherDataOrEpisodes) {
  selection_.seeds = {0, 1};
  CellRecord other = ExampleCell("MAML", "1-shot", 1);
  other.data_fingerprint = "f2";
  Finish(ExampleCell("MAML", "1-shot", 0), {20, 20});
  Finish(other, {90, 90});
  EXPECT_THAT(Text(), ContainsRegex("MAML +\\| 20.00"));
  selection_.data_fingerprints = {"f1", "f2"};
  EXPECT_THAT(Text(), ContainsRegex("MAML +\\| 90.00"));
  EXPECT_THAT(Text(), HasSubstr("Left out"));

  Finish(ExampleCell("MAML", "1-shot", 1), {70, 70, 70});
  EXPECT_THAT(Text(), ContainsRegex("MAML +\\| 70.00"));
  EXPECT_THAT(Text(), HasSubstr("Left out"));
}

TEST_F(TableDocumentTest, ShortensBothHalvesOfAFingerprint) {
  selection_.data_fingerprints = {"0123456789abcdef+fedcba9876543210"};
  EXPECT_THAT(Text(), HasSubstr("fingerprint 0123456789ab+fedcba987654\n"));
}

TEST_F(TableDocumentTest, KeepsVariantsAndNumericsVersionsApart) {
  selection_.numerics_version = 2;
  EXPECT_THAT(Text(), ContainsRegex("LLC +\\| not run"));
  selection_.numerics_version = 1;
  EXPECT_THAT(Text(), Not(HasSubstr("with --set")));
  selection_.variant = "train { steps: 1 }";
  EXPECT_THAT(Text(), ContainsRegex("LLC +\\| not run"));
  EXPECT_THAT(Text(), HasSubstr("- Variant: train { steps: 1 }\n"));
}

TEST_F(TableDocumentTest, MissingDataShowsNoEarlierFigure) {
  selection_.data_fingerprints = {};
  Stop(ExampleCell("LLC", "1-shot"), CellStatus::kMissing, "import it");
  Stop(ExampleCell("LLC", "5-shot"), CellStatus::kMissing, "import it");
  EXPECT_THAT(Text(), HasSubstr("- Data: missing\n"));
  EXPECT_THAT(Text(), ContainsRegex("LLC +\\| missing "));
  EXPECT_THAT(Text(), HasSubstr("|\n\nMissing:\n\n    import it\n\n"
                                "Not yet run: MAML.\n\nShort schedules.\n"));
}

TEST_F(TableDocumentTest, OnlyKeepsMatchingRows) {
  selection_.only = "ML / 5";
  EXPECT_THAT(Text(), HasSubstr("| MAML"));
  EXPECT_THAT(Text(), Not(ContainsRegex("LLC|Old|Others|Departure")));
  selection_.only = "nothing";
  EXPECT_THAT(Make().status(),
              IsError(absl::StatusCode::kInvalidArgument, "'nothing'"));
}

TEST_F(TableDocumentTest, AWideTableGoesOnBelow) {
  Table table = ExampleTable();
  for (const char* label : {"10-shot", "20-shot", "30-shot"}) {
    table.add_column()->set_label(label);
  }
  for (int i = 1; i < table.column_size(); ++i)
    Stop(ExampleCell("LLC", table.column(i).label()), CellStatus::kFailed,
         "diverged");
  EXPECT_OK(tracker_.SaveTable("table1", table));
  const std::string text = Text();
  for (const Table::Column& column : table.column()) {
    EXPECT_THAT(text, HasSubstr("| " + column.label() + " measured"));
  }
  for (const std::string_view line : absl::StrSplit(text, '\n')) {
    EXPECT_LE(line.size(), 106) << line;
  }
  // A detail stands only in the part where it has a figure.
  EXPECT_THAT(text, ContainsRegex("↳ consistency +\\| 80.00"));
  EXPECT_THAT(text, Not(ContainsRegex("↳ consistency[ |]*\n")));
}

}  // namespace
}  // namespace fsl
