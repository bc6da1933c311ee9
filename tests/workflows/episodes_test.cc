#include "fsl/workflows/episodes.h"

#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "fsl/base/files.h"
#include "fsl/data/loader.h"
#include "fsl/episodes/sampling.h"
#include "fsl/packs/catalog.h"
#include "fsl/report/comparison.h"
#include "fsl/report/markdown.h"
#include "fsl/report/report.h"
#include "tests/workflows/fixture.h"

namespace fsl {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class EpisodesTest : public RunnerTest {
 protected:
  void SetUp() override {
    EXPECT_OK(RunTable({.only = "^ProtoNet / 1", .overrides = Tiny()}));
    run = Sql("SELECT eval_id FROM cells");
    out.str("");
  }
  // RUN stands for the run's id.
  absl::Status Import(const std::string& text) {
    EXPECT_OK(WriteFileAtomically(folder / "s.csv",
                                  {absl::StrReplaceAll(text, {{"RUN", run}})}));
    return Print(ImportEpisodes(folder / "s.csv", {"Mine"}, workspace));
  }

  std::string run;
};

TEST_F(EpisodesTest, ExportsThePixelsThatTheEvaluationMet) {
  EXPECT_OK(ExportEpisodes(run, folder / "images.npy", "", workspace, write));
  const Pack pack = OpenDataset("", "demo").value();
  const std::string array = Content(folder / "images.npy");
  EXPECT_THAT(array.substr(10, 118),
              ContainsRegex("'shape': \\([0-9]+, 32, 32, 3\\)} +\n"));
  const std::vector<std::string> lines =
      absl::StrSplit(out.str(), '\n', absl::SkipEmpty());
  ASSERT_EQ(lines.size(), 1 + 3 * 5 * (1 + 2));
  EXPECT_EQ(lines[0], "run,episode,role,label,class,image,file");

  const Draw draw = DrawEpisode(pack.Classes(Split::kTest), Tiny().episode(),
                                RandomKey(0).Fork("test").Fork(2));
  const std::vector<std::string> last = absl::StrSplit(lines.back(), ',');
  const auto owner =
      std::ranges::find(pack.info().classes, last[4], &PackClass::name);
  EXPECT_THAT(lines.back(), testing::StartsWith(run + ",2,query,4,"));
  EXPECT_THAT(draw.query.back() - owner->first,
              testing::AllOf(testing::Ge(0), testing::Lt(owner->count)));
  const auto pixels = pack.Pixels(draw.query.back());
  EXPECT_EQ(
      array.substr(128 + std::stoi(last[5]) * pixels.size(), pixels.size()),
      std::string(pixels.begin(), pixels.end()));
}

TEST_F(EpisodesTest, ImportedScoresJoinTheTableAndPairWithIt) {
  EXPECT_OK(
      Import("run,seed,episode,accuracy\nRUN,0,2,30\nRUN,0,0,50\nRUN,0,1,40\n"
             "RUN,1,0,52\nRUN,1,1,42\nRUN,1,2,32\n"));
  const Tracker tracker = Tracker::OpenReadOnly(workspace.database).value();
  EXPECT_THAT(Report(tracker, {}).value(),
              ContainsRegex("Mine \\(imported\\) +\\| 41.00[^\n]*\n[^\n]*n=2"));
  EXPECT_THAT(Report(tracker, {.format = ReportFormat::kCsv}).value(),
              HasSubstr("Mine (imported),1-shot,imported,"));
  const std::string mine =
      Sql("SELECT run_id FROM results WHERE mean = 40 AND "
          "row_label = 'Mine (imported)'");
  const double theirs =
      std::stod(Sql("SELECT mean FROM results WHERE row_label = 'ProtoNet'"));
  EXPECT_THAT(Markdown(CompareRuns(tracker, mine, run, false).value()),
              HasSubstr(absl::StrFormat("%+.2f ±", 40 - theirs)));
}

TEST_F(EpisodesTest, RotatedClassesMakeOtherEpisodesAlsoOnceImported) {
  const std::string plain = run;
  EXPECT_OK(RunTable({.only = "^ProtoNet / 1",
                      .overrides = Tiny("input { rotated_classes: true }")}));
  run = Sql("SELECT eval_id FROM cells WHERE variant LIKE '%rotated%'");
  EXPECT_OK(Import("run,episode,accuracy\nRUN,0,50\nRUN,1,0\nRUN,2,100\n"));
  const std::string mine =
      Sql("SELECT run_id FROM attempts WHERE device = 'external'");

  const Tracker tracker = Tracker::OpenReadOnly(workspace.database).value();
  EXPECT_OK(CompareRuns(tracker, mine, run, false).status());
  EXPECT_THAT(
      CompareRuns(tracker, plain, run, false).status(),
      IsError(absl::StatusCode::kInvalidArgument, "input.rotated_classes"));
  for (const std::string& id : {run, mine}) {
    out.str("");
    EXPECT_OK(ExportEpisodes(id, "", "", workspace, write));
    EXPECT_THAT(out.str(), HasSubstr(" degrees"));
  }
}

TEST_F(EpisodesTest, ASpreadsheetsFileGivesTheSameRun) {
  EXPECT_OK(Import("run,episode,accuracy\nRUN,0,50.5\nRUN,1,0\nRUN,2,100\n"));
  EXPECT_OK(
      Import("\xEF\xBB\xBFMy scores\r\n\r\nAccuracy;Note;Episode;Run\r\n"
             "50,5 %;x;0;RUN\r\n;;;\r\n\"0\";;1.0;RUN\r\n100,000001;;2;RUN"));
  EXPECT_EQ(Sql("SELECT count(*) FROM attempts WHERE device = 'external'"),
            "1");
}

TEST_F(EpisodesTest, ANameIsTextAndStandsForOneSetOfScores) {
  EXPECT_OK(Import("run,episode,accuracy\nRUN,0,50\nRUN,1,0\nRUN,2,100\n"));
  EXPECT_THAT(Import("run,episode,accuracy\nRUN,0,60\nRUN,1,0\nRUN,2,100\n"),
              IsError(absl::StatusCode::kInvalidArgument, "another --name"));
  for (const std::string name : {" ", "a\nb", "\xff"}) {
    EXPECT_THAT(
        Print(ImportEpisodes(folder / "s.csv", {name}, workspace)),
        IsError(absl::StatusCode::kInvalidArgument, "one line of UTF-8"));
  }
}

TEST_F(EpisodesTest, ScoresCanBeReplaced) {
  EXPECT_OK(Import("run,episode,accuracy\nRUN,0,50\nRUN,1,0\nRUN,2,100\n"));
  EXPECT_FALSE(
      Import("run,episode,accuracy\nRUN,0,80\nRUN,1,0\nRUN,2,100\n").ok());
  EXPECT_OK(Print(ImportEpisodes(
      folder / "s.csv", {.method = "Mine", .replaces = true}, workspace)));
  EXPECT_EQ(Sql("SELECT round(mean) FROM runs JOIN run_metrics ON id = run_id "
                "WHERE summary LIKE 'Mine%'"),
            "60");
  EXPECT_EQ(Sql("SELECT round(mean) FROM results WHERE row_label LIKE 'Mine%'"),
            "60");
}

TEST_F(EpisodesTest, ExportsTheViewsThatTheEvaluationMet) {
  const std::string flipped =
      EvaluateRun(run,
                  TextProto<RunConfig>("input { size: 32 } eval { views: 4 "
                                       "augment { flip_probability: 0.5 } }"),
                  workspace)
          ->runs.back()
          .id;
  EXPECT_OK(
      ExportEpisodes(flipped, "", folder / "views.npy", workspace, write));
  const std::string array = Content(folder / "views.npy");
  EXPECT_THAT(array.substr(10, 118), HasSubstr("(3, 4, 5, 32, 32, 3)"));
  const Pack pack = OpenDataset("", "demo").value();
  const Loader loader(pack, Split::kTest,
                      TextProto<InputConfig>("normalization: HALF"), at::kCPU);
  const RandomKey key = TestKey(0).Fork(2);
  const at::Tensor met =
      loader
          .SupportViews(DrawEpisode(loader.classes(), Tiny().episode(), key), 4,
                        TextProto<AugmentConfig>("flip_probability: 0.5"),
                        key.Fork("views"))
          .add(1)
          .mul(127.5)
          .round()
          .to(at::kByte);
  EXPECT_TRUE(array.ends_with(std::string_view(
      static_cast<const char*>(met.const_data_ptr()), met.nbytes())));
}

TEST_F(EpisodesTest, AFlawedFileStoresNothing) {
  const std::string before = Content(workspace.database);
  for (const auto& [rows, words] :
       {std::pair("", "no rows"),
        {"RUN,0,50\nRUN,2,50", "lacks episode 1"},
        {"RUN,1,50\nRUN,2,50\nRUN,3,50", "line 4: episode 3"},
        {"RUN,0,50\nRUN,0,50", "line 3: episode 0 comes twice"},
        {"RUN,0,0.5\nRUN,1,1\nRUN,2,0.2", "look like fractions"},
        {"RUN,0,nan", "line 2: the accuracy \"nan\""},
        {"RUN,0,101", "from 0 to 100"},
        {"RUN,1.000,50", "no whole number"},
        {"RUN,0,50,5", "more values"},
        {"xyz,0,50", "no run 'xyz'"}}) {
    const absl::Status status =
        Import(std::string("run,episode,accuracy\n") + rows);
    EXPECT_THAT(status.message(),
                testing::AllOf(HasSubstr("s.csv: "), HasSubstr(words)));
  }
  EXPECT_EQ(Content(workspace.database), before);
}

}  // namespace
}  // namespace fsl
