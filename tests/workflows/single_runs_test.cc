// Runs outside any table, from their start to their deletion.

#include "absl/strings/substitute.h"
#include "fsl/base/files.h"
#include "fsl/report/overlay.h"
#include "fsl/report/query_text.h"
#include "fsl/report/report.h"
#include "fsl/report/run_list.h"
#include "fsl/tracking/cleanup.h"
#include "fsl/weights/checkpoint.h"
#include "fsl/workflows/episodes.h"
#include "fsl/workflows/models.h"
#include "tests/workflows/fixture.h"

namespace fsl {
namespace {

using testing::HasSubstr;

class SingleRuns : public RunnerTest {
 protected:
  Lineage Train(const std::string& overrides = "") {
    EXPECT_OK(WriteFileAtomically(folder / "mine.textproto", {ToText(Tiny())}));
    return TrainConfigFile(folder / "mine.textproto",
                           TextProto<RunConfig>(overrides), workspace)
        .value()
        .runs;
  }
  Tracker Open() const { return Tracker::Open(workspace.database).value(); }
};

TEST_F(SingleRuns, EveryEvaluationIsInTheResultsAndTheReport) {
  const std::string first = Train().back().id;
  Train("train { seed: 1 }");
  Train("train { steps: 3 }");
  EXPECT_OK(Print(EvaluateRun(
      first, TextProto<RunConfig>("eval { split: VAL }"), workspace)));
  EXPECT_OK(WriteFileAtomically(
      folder / "s.csv",
      {absl::Substitute("run,episode,accuracy\n$0,0,9\n$0,1,9\n$0,2,9\n",
                        first)}));
  EXPECT_OK(Print(ImportEpisodes(folder / "s.csv", {"Theirs"}, workspace)));
  EXPECT_EQ(Sql("SELECT count(*) FROM results"), "5");
  EXPECT_THAT(
      Sql("SELECT row_label || ' ' || seeds || iif(column_label LIKE '%VAL%', "
          "'v', '') FROM cell_results ORDER BY 1"),
      testing::MatchesRegex("Theirs \\(imported\\) 1\nmine #...... 1v\nmine "
                            "#...... 2\nmine train.steps=3 #...... 1"));
  EXPECT_THAT(Report(Open(), {}).value(),
              testing::ContainsRegex(
                  "outside any table.*split VAL.*mine train.steps=3"));
  EXPECT_THAT(Report(Open(), {.format = ReportFormat::kHtml,
                              .gnuplot = workspace.gnuplot})
                  .value(),
              HasSubstr("Learning curves"));
}

TEST_F(SingleRuns, AFileOfWeightsIsTestedWithItsHead) {
  const Lineage runs = Train("learner { kind: FEAT }");
  EXPECT_OK(
      SaveModel({runs[1].id}, folder / "a.safetensors", workspace).status());
  const auto test = TextProto<RunConfig>(
      "dataset: 'demo' eval { episodes: 3 allow_collapse: true }");
  const Outcome outcome =
      EvaluateWeights(folder / "a.safetensors", test, workspace).value();
  EXPECT_THAT(outcome.runs[0].summary, HasSubstr("FEAT"));
  EXPECT_EQ(Open().EpisodeMetrics(outcome.runs[0].id).value()[0].values,
            Open().EpisodeMetrics(runs[2].id).value()[0].values);
  EXPECT_THAT(EvaluateWeights(folder / "a.safetensors", {}, workspace)
                  .status()
                  .message(),
              HasSubstr("--dataset"));
}

TEST_F(SingleRuns, AnExportOfAPretrainingAloneHasItsRecipe) {
  const Lineage runs = Train();
  const auto recipe = [&](const RunRecord& run) {
    const auto file = folder / (run.id + ".safetensors");
    EXPECT_OK(SaveModel({run.id}, file, workspace).status());
    return ToText(ExamineWeightsFile(file).value().config.pretrain());
  };
  const std::string stated = recipe(runs[0]);
  EXPECT_THAT(stated, HasSubstr("epochs"));
  EXPECT_EQ(stated, ToText(StoredConfig(runs[0]).pretrain()));
  EXPECT_EQ(recipe(runs[1]), "");
}

TEST_F(SingleRuns, TheListTellsRunsApartAndSorts) {
  Train("train { seed: 4 }");
  const Lineage longer = Train("train { steps: 3 } eval { split: VAL }");
  EXPECT_OK(Open().TagRun(longer[2].id, "best", true));
  const auto list = [&](const RunFilter& filter) {
    return QueryCsv(ListRuns(Open(), filter).value());
  };
  EXPECT_THAT(list({.stage = "eval", .sort = "-seed"}),
              testing::MatchesRegex(
                  "id,[^\n]*\n[^\n]*,demo,4,[^\n]*,demo,test,train.steps=2,,\n["
                  "^\n]*,demo,0,[^\n]*,demo,val,train.steps=3,,best\n"));
  EXPECT_EQ(list({.tag = "best"}), list({.stage = "eval", .text = "STEPS=3"}));
  EXPECT_EQ(std::ranges::count(list({.limit = 2}), '\n'), 3);
  EXPECT_THAT(ListRuns(Open(), {.sort = "luck"}).status().message(),
              HasSubstr("accuracy"));
}

TEST_F(SingleRuns, APlotJoinsSeedsInABand) {
  const std::vector<std::string> runs = {Train().back().id,
                                         Train("train { steps: 3 }").back().id};
  Train("train { seed: 1 }");
  const Sheet sheet =
      OverlayCurves(Open(), runs, {}, /*all_seeds=*/true).value();
  ASSERT_EQ(sheet.panels.size(), 2);
  EXPECT_THAT(
      sheet.panels[0],
      testing::ContainsRegex("train.steps=2 \\(2 seeds\\)'.*train.steps=3'"));
  EXPECT_THAT(
      sheet.panels[0],
      HasSubstr(
          Sql("SELECT format('\n2 %.6g %.6g %.6g\n', avg(value), min(value), "
              "max(value)) FROM step_metrics JOIN runs ON id = run_id "
              "WHERE metric = 'loss/total' AND step = 2 AND stage = 'train' "
              "AND config LIKE '%steps: 2%'")));
  EXPECT_OK(DrawSheet(workspace.gnuplot, sheet, folder / "a.png"));
  EXPECT_TRUE(Content(folder / "a.png").starts_with("\x89PNG"));
  EXPECT_THAT(
      OverlayCurves(Open(), runs, std::vector<std::string>{"loss"}, false)
          .status()
          .message(),
      HasSubstr("loss/total"));
}

TEST_F(SingleRuns, OnlyWhatNoDatabaseNeedsIsGarbage) {
  const Lineage kept = Train(), shared = Train("train { seed: 1 }");
  EXPECT_OK(Tracker::Open(folder / "other.sqlite")
                ->Merge(workspace.database)
                .status());
  const Lineage gone = Train("train { seed: 2 }");
  EXPECT_OK(WriteFileAtomically(workspace.store().folder / "notes.ckpt", {}));
  EXPECT_THAT(FindGarbage(workspace.database, false).value(),
              testing::IsEmpty());

  Tracker tracker = Open();
  const Dependents all =
      DependentsOf(tracker, std::vector{shared[1].id, gone[1].id}).value();
  EXPECT_EQ(all.runs.size(), 4);
  EXPECT_EQ(all.cells.size(), 2);
  {
    const auto lease = workspace.AwaitLease(gone[2].id);
    EXPECT_THAT(Delete(all, tracker).message(), HasSubstr("is at work"));
  }
  EXPECT_OK(Delete(all, tracker));
  EXPECT_EQ(Sql("SELECT run_id FROM results"), kept[2].id);
  EXPECT_EQ(Sql("SELECT count(*) FROM pragma_foreign_key_check"), "0");
  EXPECT_THAT(FindGarbage(workspace.database, false).value(),
              testing::ElementsAre(workspace.store().Finished(
                  gone[1].id, gone[1].weights_hash)));
  std::filesystem::create_symlink("elsewhere", folder / "linked.db");
  EXPECT_THAT(FindGarbage(workspace.database, false).status().message(),
              HasSubstr("leads nowhere"));
  EXPECT_OK(WriteFileAtomically(folder / "elsewhere", {"a damaged header"}));
  EXPECT_THAT(FindGarbage(workspace.database, false).status().message(),
              HasSubstr("cannot be read"));
}

TEST_F(SingleRuns, ALargeFrozenBackboneAndItsFeaturesAreStoredOnce) {
  const std::string wide =
      "backbone { conv4 { width: 320 } } episode { ways: 2 } pretrain { "
      "epochs: 0.001 batch_size: 2 validation { times: 0 } } ";
  const auto train = [&](const std::string& learner) {
    RunConfig config = Tiny(wide + learner);
    config.clear_train();
    EXPECT_OK(WriteFileAtomically(folder / "wide.textproto", {ToText(config)}));
    return TrainConfigFile(folder / "wide.textproto", {}, workspace)
        .value()
        .runs;
  };
  const Lineage runs = train("learner { kind: LDA }");
  train("learner { kind: RFS } eval { seed: 1 }");
  const auto file =
      workspace.store().Finished(runs[1].id, runs[1].weights_hash);
  EXPECT_LT(std::filesystem::file_size(file), 100'000);
  EXPECT_EQ(WeightsHash(LoadCheckpoint(file, at::kCPU)->model),
            runs[1].weights_hash);
  EXPECT_EQ(FindGarbage(workspace.database, /*features=*/true)->size(), 1);
  EXPECT_OK(SaveModel({runs[1].id}, folder / "alone.ckpt", workspace).status());
  std::filesystem::remove(
      workspace.store().Finished(runs[0].id, runs[0].weights_hash));
  EXPECT_THAT(LoadCheckpoint(file, at::kCPU).status().message(),
              HasSubstr("takes its backbone from"));
  EXPECT_EQ(WeightsHash(LoadCheckpoint(folder / "alone.ckpt", at::kCPU)->model),
            runs[1].weights_hash);
}

}  // namespace
}  // namespace fsl
