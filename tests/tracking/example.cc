#include "tests/tracking/example.h"

#include <cstdint>
#include <filesystem>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/functional/overload.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "fsl/base/files.h"
#include "google/protobuf/text_format.h"

namespace fsl {

std::filesystem::path FreshFolder() {
  const auto* test = testing::UnitTest::GetInstance()->current_test_info();
  const auto folder = std::filesystem::path(testing::TempDir()) /
                      test->test_suite_name() / test->name();
  std::filesystem::remove_all(folder);
  std::filesystem::create_directories(folder);
  return std::filesystem::canonical(folder);
}

std::string Content(const std::filesystem::path& file) {
  return ReadFile(file, 1 << 24).value();
}

std::string Ask(const Tracker& tracker, const std::string& sql) {
  const auto result = tracker.Query(sql);
  if (!result.ok()) return result.status().ToString();
  const auto append = [](std::string* out, const QueryResult::Value& value) {
    std::visit(
        absl::Overload{[&](std::monostate) { *out += "NULL"; },
                       [&](const auto& any) { absl::StrAppend(out, any); }},
        value);
  };
  std::vector<std::string> lines;
  for (const auto& row : result->rows) {
    lines.push_back(absl::StrJoin(row, "|", append));
  }
  return absl::StrJoin(lines, "\n");
}

RunRecord ExampleRun(const std::string& id, Stage stage) {
  RunRecord run;
  run.id = id;
  run.stage = stage;
  run.summary = "LLC, CONV4";
  run.config = "train {\n  steps: 3\n}\n";
  run.dataset = "mini";
  run.data_fingerprint = "f1";
  run.numerics_version = 1;
  run.provenance = {.commit = "c0ffee",
                    .dirty = true,
                    .library_versions = {{"libtorch", "2.1"}, {"sqlite", "3"}},
                    .host = "node1",
                    .device = "cpu",
                    .device_name = "Zen",
                    .instruction_set = "AVX2",
                    .threads = 4};
  return run;
}

RunOutcome Accuracies(std::vector<double> values) {
  RunOutcome outcome;
  outcome.episodes = {{"accuracy", "percent", std::move(values)}};
  return outcome;
}

Table ExampleTable() {
  Table table;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(
      R"pb(
        title: "Table 1"
        benchmark: "mini_imagenet"
        note: "Short schedules."
        column { label: "1-shot" }
        column { label: "5-shot" }
        row {
          label: "Old"
          section: "Others"
          entry { column: "1-shot" published: 43.5 }
        }
        row {
          label: "MAML"
          section: "Ours"
          layer {}
        }
        row {
          label: "LLC"
          section: "Ours"
          layer {}
          entry { column: "1-shot" published: 68.25 published_ci95: 0.2 }
        }
      )pb",
      &table));
  return table;
}

CellRecord ExampleCell(const std::string& row, const std::string& column,
                       int64_t seed) {
  CellRecord cell;
  cell.experiment = "table1";
  cell.row_label = row;
  cell.column_label = column;
  cell.scale = "small";
  cell.dataset = "mini";
  cell.data_fingerprint = "f1";
  cell.benchmark = "mini_imagenet";
  cell.numerics_version = 1;
  cell.seed = seed;
  return cell;
}

void WriteExample(Tracker& tracker) {
  RunRecord pretrain = ExampleRun("aa01", Stage::kPretrain);
  pretrain.seed = 5;
  pretrain.departures = {"Crops come from 84-pixel files."};
  RunRecord train = ExampleRun("aa02", Stage::kTrain);
  train.parent_id = pretrain.id;
  train.departures = pretrain.departures;
  RunRecord eval = ExampleRun("bb03", Stage::kEval);
  eval.parent_id = train.id;
  eval.seed = 9;
  train.parent_weights = eval.parent_weights = "beef";
  for (const RunRecord& run : {pretrain, train, eval}) {
    EXPECT_OK(tracker.BeginRun(run, 0));
  }
  const std::vector<StepMetric> points = {{1, "loss/total", 1.5},
                                          {2, "loss/total", 1.25},
                                          {3, "loss/total", 0.75},
                                          {2, "val/accuracy", 55},
                                          {3, "val/accuracy", 52}};
  EXPECT_OK(tracker.LogSteps(train.id, points));
  RunOutcome trained;
  trained.weights_hash = "beef";
  trained.selected_step = 2;
  trained.seconds = 1.5;
  EXPECT_OK(tracker.EndRun(pretrain.id, trained));
  EXPECT_OK(tracker.EndRun(train.id, trained));
  RunOutcome tested = Accuracies({40, 60, 40, 60});
  tested.episodes.push_back({"consistency", "percent", {79, 81, 79, 81}});
  tested.arrays["example"] = {{1, 2}, {0.5, -3}};
  EXPECT_OK(tracker.EndRun(eval.id, tested));

  CellRecord cell = ExampleCell("LLC", "1-shot");
  cell.pretrain_id = pretrain.id;
  cell.train_id = train.id;
  cell.eval_id = eval.id;
  cell.recipe = "r1";
  EXPECT_OK(tracker.SaveTable(cell.experiment, ExampleTable()));
  EXPECT_OK(tracker.SaveCell(cell));
}

}  // namespace fsl
