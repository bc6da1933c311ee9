#include "fsl/workflows/single.h"

#include "absl/strings/str_split.h"
#include "fsl/base/files.h"
#include "fsl/packs/catalog.h"
#include "fsl/packs/pack_writer.h"
#include "fsl/workflows/episodes.h"
#include "tests/workflows/fixture.h"

namespace fsl {
namespace {

using testing::HasSubstr;

constexpr char kExample[] = "experiments/examples/llc.textproto";

TEST_F(RunnerTest, TrainsAConfigAndTestsItAgain) {
  EXPECT_OK(Print(TrainConfigFile(kExample, Tiny(), workspace)));
  EXPECT_THAT(out.str(), HasSubstr("consistency: "));
  const auto evaluate = [&](const std::string& stage,
                            const std::string& overrides) {
    const std::string id =
        Sql("SELECT id FROM runs WHERE stage = '" + stage + "' LIMIT 1");
    return Print(EvaluateRun(id.substr(0, 8), TextProto<RunConfig>(overrides),
                             workspace));
  };
  EXPECT_OK(evaluate("eval", ""));
  EXPECT_EQ(Sql("SELECT count(*) FROM attempts"), "3");
  EXPECT_OK(evaluate("train", "episode { shots: 2 } eval { episodes: 4 }"));
  EXPECT_OK(evaluate("pretrain", "eval { episodes: 5 }"));
  EXPECT_EQ(Sql("SELECT episodes FROM run_metrics WHERE metric = 'accuracy' "
                "ORDER BY 1"),
            "3\n4\n5");

  EXPECT_THAT(evaluate("train", "learner { kind: FEAT }"),
              IsError(absl::StatusCode::kInvalidArgument, "has no head."));
  for (const char* fixed :
       {"train { steps: 9 }", "backbone { pooling: MAX }"}) {
    EXPECT_THAT(evaluate("train", fixed),
                IsError(absl::StatusCode::kInvalidArgument, "is fixed"));
  }
  std::filesystem::remove_all(workspace.store().folder);
  EXPECT_THAT(evaluate("train", "eval { seed: 1 }"),
              IsError(absl::StatusCode::kInvalidArgument, "is gone"));
  EXPECT_EQ(Sql("SELECT count(*) FROM runs"), "5");
}

// Stores the demo set as "mine", with every class moved on by `turn` splits.
void WriteResplitDemo(const std::filesystem::path& data_dir, int turn) {
  const Pack demo = OpenDataset(data_dir, kDemoDataset).value();
  const auto writer =
      PackWriter::Create(data_dir / "mine.pack", 32, demo.images()).value();
  for (const PackClass& c : demo.info().classes) {
    std::vector<PackImage> images;
    for (int64_t i = c.first; i < c.first + c.count; ++i) {
      images.push_back({{demo.Pixels(i).begin(), demo.Pixels(i).end()},
                        absl::StrCat(i, ".png")});
    }
    const auto split =
        static_cast<Split>((static_cast<int>(c.split) + turn) % 3);
    EXPECT_OK(writer->AddClass(c.name, split, images));
  }
  EXPECT_OK(writer->Finish({.largest_source = 32}));
}

TEST_F(RunnerTest, ExportedEpisodesNameEachImagesFile) {
  WriteResplitDemo(workspace.data_dir, 0);
  EXPECT_OK(RunTable({.datasets = {{"", "mine"}},
                      .only = "^LLC / 1-shot",
                      .overrides = Tiny()}));
  out.str("");
  EXPECT_OK(ExportEpisodes(Sql("SELECT id FROM runs WHERE stage = 'eval'"),
                           folder / "images.npy", "", workspace, write));
  const std::vector<std::string> words =
      absl::StrSplit(out.str(), absl::ByAnyChar(",\n"), absl::SkipEmpty());
  const Pack demo = OpenDataset("", kDemoDataset).value();
  const auto pixels = demo.Pixels(std::stoi(words.back()));
  EXPECT_EQ(Content(folder / "images.npy")
                .substr(128 + std::stoi(words.end()[-2]) * pixels.size(),
                        pixels.size()),
            std::string(pixels.begin(), pixels.end()));
}

TEST_F(RunnerTest, RefusesToTestOnTrainingClassesUnasked) {
  WriteResplitDemo(workspace.data_dir, 0);
  EXPECT_OK(
      Print(TrainConfigFile(kExample, Tiny("dataset: 'mine'"), workspace)));
  WriteResplitDemo(workspace.data_dir, 2);
  const auto evaluate = [&](const std::string& overrides) {
    return Print(EvaluateRun(Sql("SELECT id FROM runs WHERE stage = 'train'"),
                             TextProto<RunConfig>(overrides), workspace));
  };
  EXPECT_THAT(evaluate(""),
              IsError(absl::StatusCode::kInvalidArgument, "has changed"));
  EXPECT_THAT(
      evaluate("dataset: 'mine'"),
      IsError(absl::StatusCode::kInvalidArgument, "is trained on class"));
  EXPECT_OK(evaluate(
      "dataset: 'mine' eval { episodes: 3 allow_training_classes: true }"));
}

TEST_F(RunnerTest, RefusesAFieldOfAnotherLearner) {
  const std::filesystem::path file = folder / "mine.textproto";
  EXPECT_OK(WriteFileAtomically(file, {"learner { inner_loop { steps: 5 } }"}));
  EXPECT_THAT(
      Print(TrainConfigFile(file, {}, workspace)),
      IsError(absl::StatusCode::kInvalidArgument,
              "mine.textproto: learner.inner_loop.steps has no effect"));
}

}  // namespace
}  // namespace fsl
