// Weights from and to other programs, and predictions.

#include <ATen/ops/arange.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/from_blob.h>

#include "fsl/base/files.h"
#include "fsl/config/text.h"
#include "fsl/data/render.h"
#include "fsl/formats/tensors.h"
#include "fsl/importers/pictures/decode.h"
#include "fsl/learners/learner.h"
#include "fsl/nn/backbone.h"
#include "fsl/run/jobs.h"
#include "fsl/workflows/loaded_model.h"
#include "fsl/workflows/predict.h"
#include "fsl/workflows/single.h"
#include "tests/support/text_proto.h"
#include "tests/tracking/example.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;

const fs::path kSamples = "tests/formats/samples/weights";

class ModelsTest : public testing::Test {
 protected:
  absl::Status Train(const std::string& more) {
    EXPECT_OK(WriteFileAtomically(folder / "c.textproto",
                                  {R"pb(
                                     input { size: 16 }
                                     episode { queries: 2 }
                                     backbone { conv4 { width: 8 } }
                                     train {
                                       steps: 2
                                       validation { times: 0 }
                                     }
                                     eval { episodes: 2 allow_collapse: true }
                                   )pb"}));
    const auto outcome = TrainConfigFile(folder / "c.textproto",
                                         TextProto<RunConfig>(more), workspace);
    return outcome.ok() ? outcome->failure : outcome.status();
  }
  std::string LastTraining() {
    return Ask(Tracker::OpenReadOnly(workspace.database).value(),
               "SELECT id FROM runs WHERE stage = 'train' ORDER BY rowid DESC "
               "LIMIT 1");
  }
  void Picture(const std::string& name, std::array<uint8_t, 3> colour,
               int shade) {
    RgbImage image{24, 20, {}};
    for (int i = 0; i < 24 * 20 * 3; ++i)
      image.pixels.push_back(colour[i % 3] + shade + i / 72);
    EXPECT_OK(WriteFileAtomically(folder / name, {EncodePicture(image)}));
  }
  // Three classes of 3, 7 and 1 examples, and a query of each.
  void Colours() {
    for (int i = 0; i < 7; ++i) {
      if (i < 3)
        Picture(absl::StrCat("support/red/", i, ".png"), {200, 0, 0}, i);
      if (i < 1) Picture("support/blue/0.png", {0, 0, 200}, 2);
      Picture(absl::StrCat("support/green, 緑/", i, ".png"), {0, 200, 0}, i);
    }
    Picture("query/a.png", {200, 0, 0}, 9);
    Picture("query/more/b.png", {0, 200, 0}, 9);
    Picture("query/z.png", {0, 0, 200}, 9);
  }
  std::string Labels(const std::string& model,
                     const std::string& query = "query") {
    const auto labels =
        Predict({model}, {folder / "support", folder / query}, workspace);
    return labels.ok() ? PredictionsCsv(*labels) : labels.status().ToString();
  }

  fs::path folder = FreshFolder();
  Workspace workspace{folder / "fsl.db", folder / "data", {.device = "cpu"}};
};

TEST_F(ModelsTest, ImportedWeightsGivePyTorchsFeatures) {
  TensorFile expected =
      ParseTensors(Content(kSamples / "expected.safetensors"));
  const auto tensor = [&](const char* name) {
    Floats& floats = expected.tensors.at(name);
    return at::from_blob(floats.values.data(), floats.shape, at::kFloat)
        .unsqueeze(0);
  };
  for (const auto& [file, name, learner] :
       {std::tuple("conv4.pth.tar", "conv4", "PROTONET"),
        {"feat.pth", "feat", "FEAT"},
        {"unicorn.pth", "unicorn", "UNICORN_MAML"},
        {"fewture.pth", "vit", "PROTONET"},
        {"lightning.ckpt", "vit", "PROTONET"},
        {"tutorial.pth", "vit", "PROTONET"},
        {"libfewshot.pth", "flat", "PROTONET"},
        {"timm.safetensors", "vit", "PROTONET"}}) {
    const fs::path stored = folder / (std::string(file) + ".ckpt");
    EXPECT_OK(
        SaveModel({kSamples / file, TextProto<RunConfig>("input { size: 32 }")},
                  stored, workspace)
            .status());
    const auto [config, checkpoint, notes] =
        LoadModel({stored}, workspace).value();
    EXPECT_EQ(config.learner().kind(), learner);
    EXPECT_TRUE(checkpoint.unknown_classes);
    const at::Tensor features =
        BackboneOf(config)
            ->Forward(checkpoint.model, tensor("input"), {})
            .features;
    EXPECT_TRUE(features.allclose(tensor(name), 1e-5, 1e-5)) << file;
  }
}

TEST_F(ModelsTest, UnmatchedKeysAreListed) {
  TensorFile file = ParseTensors(Content(kSamples / "timm.safetensors"));
  file.tensors["extra"] = file.tensors["cls_token"];
  file.tensors["slf_attn.other"] = file.tensors["cls_token"];
  file.tensors.erase("norm.bias");
  EXPECT_OK(WriteSafetensors(file, folder / "a.safetensors"));
  EXPECT_THAT(
      LoadModel({folder / "a.safetensors"}, workspace).status().message(),
      ContainsRegex("norm.bias is absent.*extra is unknown.*other is unknown"));
  EXPECT_THAT(LoadModel({kSamples / "short.pth"}, workspace).status().message(),
              ContainsRegex("matches no backbone.*brain.*half"));
}

TEST_F(ModelsTest, SaysWhatItTookFromAForeignFile) {
  EXPECT_THAT(LoadModel({kSamples / "tutorial.pth"}, workspace).value().notes,
              ElementsAre(HasSubstr("entry \"run/model_state_dict\""),
                          HasSubstr("under \"net.\""), "Left out FC.weight.",
                          HasSubstr("Assumed the normalization IMAGENET")));
  EXPECT_EQ(LoadModel({kSamples / "libfewshot.pth"}, workspace)
                ->config.input()
                .normalization(),
            InputConfig::MINI_IMAGENET);
}

TEST_F(ModelsTest, OtherNetworksAndFilesAreNamed) {
  const auto refusal = [&](const char* name) {
    return LoadModel({folder / name}, workspace).status().ToString();
  };
  for (const auto& [tensor, network] :
       {std::pair("blocks.0.mlp.w12.weight", "SwiGLU"),
        {"dist_token", "DeiT"},
        {"norm_pre.weight", "CLIP"}}) {
    TensorFile file = ParseTensors(Content(kSamples / "timm.safetensors"));
    file.tensors[tensor] = file.tensors["cls_token"];
    EXPECT_OK(WriteSafetensors(file, folder / "a.safetensors"));
    EXPECT_THAT(refusal("a.safetensors"),
                ContainsRegex(absl::StrCat(network, ".*not supported")));
  }
  EXPECT_OK(WriteFileAtomically(folder / "a.h5", {"\x89HDF\r\n"}));
  EXPECT_THAT(refusal("a.h5"), HasSubstr("a.h5 is HDF5"));
}

TEST_F(ModelsTest, FeatsAttentionMayHaveBiases) {
  TensorFile file = ParseTensors(Content(kSamples / "feat.pth"));
  const auto logits = [&] {
    EXPECT_OK(WriteSafetensors(file, folder / "a.safetensors"));
    const auto [config, checkpoint, notes] =
        LoadModel({folder / "a.safetensors"}, workspace).value();
    const at::Tensor x = at::eye(2, 20).unsqueeze(0);
    return LearnerOf(config)
        ->Fit(checkpoint.model, {x, at::arange(2), 2}, {})
        .predict(x)
        .logits;
  };
  // The attention's weights sum to 1, and fc is the identity: so a bias of the
  // values is as good as one of fc.
  const Floats ones = file.tensors["slf_attn.fc.bias"];
  file.tensors["slf_attn.fc.bias"].values[0] += 1;
  const at::Tensor expected = logits();
  for (const std::string layer : {"w_qs", "w_ks", "w_vs", "fc"})
    file.tensors["slf_attn." + layer + ".bias"] = {{20},
                                                   std::vector<float>(20)};
  file.tensors["slf_attn.fc.bias"] = ones;
  EXPECT_FALSE(logits().allclose(expected, 1e-4));
  file.tensors["slf_attn.w_vs.bias"].values[0] = 1;
  EXPECT_TRUE(logits().allclose(expected, 1e-4));
}

TEST_F(ModelsTest, AFolderIsAModelAndItsConfigGivesTheNormalization) {
  EXPECT_OK(WriteFileAtomically(folder / "hub/model.safetensors",
                                {Content(kSamples / "timm.safetensors")}));
  const auto input = [&](const std::string& numbers) {
    EXPECT_OK(WriteFileAtomically(folder / "hub/config.json",
                                  {R"({"pretrained_cfg": {)", numbers, "}}"}));
    const absl::StatusOr<LoadedModel> loaded =
        LoadModel({folder / "hub"}, workspace);
    return loaded.ok() ? ToOneLine(loaded->config.input())
                       : loaded.status().ToString();
  };
  EXPECT_THAT(input(R"("mean": [0.5])"), HasSubstr("three numbers"));
  EXPECT_THAT(input(R"("mean": [0, 0.25, 0.5], "std": [1, 1, 0.5])"),
              HasSubstr("CUSTOM"));
  const Scaling scaling =
      ScalingOf(LoadModel({folder / "hub"}, workspace)->config.input());
  EXPECT_THAT(scaling.offset, ElementsAre(0, -0.25, -1));
  EXPECT_THAT(input(R"("mean": [0.5, 0.5, 0.5], "std": [0.5, 0.5, 0.5])"),
              HasSubstr("normalization: HALF"));
}

TEST_F(ModelsTest, AnExportKeepsTheWeightsThePreprocessingAndTheClasses) {
  EXPECT_OK(
      Train("input { normalization: HALF bgr: true } learner { kind: FEAT }"));
  const LoadedModel trained = LoadModel({LastTraining()}, workspace).value();
  const fs::path file = folder / "a.safetensors";
  EXPECT_OK(SaveModel({LastTraining()}, file, workspace).status());
  EXPECT_THAT(SaveModel({LastTraining()}, file, workspace).status().message(),
              HasSubstr("exists"));
  const LoadedModel back = LoadModel({file}, workspace).value();
  EXPECT_EQ(WeightsHash(back.checkpoint.model),
            WeightsHash(trained.checkpoint.model));
  EXPECT_EQ(ToText(back.config), ToText(trained.config));
  EXPECT_EQ(back.checkpoint.classes.size(), 64);
  EXPECT_FALSE(back.checkpoint.unknown_classes);

  const std::string from_file =
      "pretrain { weights: '" + file.string() + "' } ";
  const std::string colours = "input { normalization: HALF bgr: true } ";
  EXPECT_THAT(
      Train(from_file).message(),
      HasSubstr("input.normalization HALF, not IMAGENET; input.bgr true"));
  // Training on other data does not make it forget its first classes.
  const std::string back_home =
      from_file + colours +
      "dataset: 'demo_shifted_a' eval { dataset: 'demo' split: ALL ";
  EXPECT_THAT(Train(back_home + "}").message(),
              HasSubstr("is trained on class"));
  EXPECT_OK(Train(back_home + "allow_training_classes: true }"));
  EXPECT_EQ(LoadModel({LastTraining()}, workspace)->checkpoint.classes.size(),
            128);
}

TEST_F(ModelsTest, EveryLearnerPredictsWithAnyClassesAndUnevenShots) {
  Colours();
  for (const auto& [kind, entry] : RegisteredLearner::All()) {
    SCOPED_TRACE(kind);
    EXPECT_OK(Train("learner { kind: " + kind + " }"));
    if (entry.fixed_ways) {
      EXPECT_THAT(Labels(LastTraining()),
                  HasSubstr("serves exactly 5 classes"));
      EXPECT_OK(Train("episode { ways: 3 } learner { kind: " + kind + " }"));
    }
    // After two steps, others need not have learnt to use the features.
    const bool learnt = kind.ends_with("MAML") || kind == "PROTONET" ||
                        kind == "IMP" || kind == "SIMPLESHOT" ||
                        kind == "META_BASELINE" || kind == "DSN" ||
                        kind == "DN4";
    const auto row = [&](const char* file, const char* label) {
      return absl::StrCat(file, ",",
                          learnt ? label : "(red|blue|\"green, 緑\")",
                          ",[0-9.]+,(unlike)?\n");
    };
    EXPECT_THAT(Labels(LastTraining()),
                testing::MatchesRegex(
                    "file,label,score,flag\n" + row("a.png", "red") +
                    row("more/b.png", "\"green, 緑\"") + row("z.png", "blue")));
  }
}

TEST_F(ModelsTest, AnInnerLoopMeetsEachClassEquallyOften) {
  Picture("support/a/1.png", {200, 0, 0}, 0);
  Picture("support/b/1.png", {0, 200, 0}, 0);
  Picture("support/b/2.png", {0, 0, 200}, 0);
  for (uint8_t red = 0; red < 200; red += 10)
    Picture(absl::StrCat("query/", red, ".png"),
            {red, static_cast<uint8_t>(190 - red), 0}, 0);
  EXPECT_OK(Train("learner { kind: MAML inner_loop { steps: 2 } }"));
  // The examples set the scores' scale, but not their order.
  const auto order = [&] {
    auto queries = Predict({LastTraining()},
                           {folder / "support", folder / "query"}, workspace)
                       .value()
                       .queries;
    std::ranges::sort(queries, {}, [](const Answer& a) {
      return a.guesses[0].label + a.guesses[0].score;
    });
    std::string text;
    for (const Answer& a : queries)
      absl::StrAppend(&text, a.file, a.guesses[0].label);
    return text;
  };
  const std::string uneven = order();
  Picture("support/a/2.png", {200, 0, 0}, 0);
  EXPECT_EQ(order(), uneven);
}

TEST_F(ModelsTest, ABackboneAloneClassifiesAndSaysHowFarToTrustIt) {
  Colours();
  Picture("query/val/red/<b>.png", {200, 0, 0}, 5);
  Picture("query/val/red/wrong.png", {0, 0, 200}, 2);
  EXPECT_OK(WriteFileAtomically(folder / "query/bad.jpg", {"<html>"}));
  const PredictOptions options{.support = folder / "support",
                               .query = folder / "query",
                               .top = 9,
                               .thumbnails = true};
  const Predictions found =
      Predict({kSamples / "conv4.pth.tar"}, options, workspace).value();
  EXPECT_THAT(
      PredictionsCsv(found),
      ContainsRegex("^file,label,score,label2,score2,label3,score3,flag\n"
                    "a.png,red,[^\n]*\nbad.jpg,,,,,,,unreadable\n"));
  const std::vector<Guess>& guesses = found.queries[0].guesses;
  EXPECT_NEAR(guesses[0].score + guesses[1].score + guesses[2].score, 1, 1e-9);
  EXPECT_THAT(
      TrustNotes(found),
      ElementsAre(
          "Leave-one-out accuracy on the examples: 100.0% (10 of 10).",
          HasSubstr("50.0% (1 of 2). Most confused: red taken for blue (1)."),
          HasSubstr("bad.jpg is a web page"), HasSubstr("1 of 6")));
  const std::string page = PredictionsPage(found);
  EXPECT_THAT(page, HasSubstr("val/red/&lt;b&gt;.png"));
  EXPECT_THAT(page,
              ContainsRegex("<h2>blue \\(2\\).*class=wrong.*base64,/9j/.*is "
                            "red.*<h2>Unreadable"));
  EXPECT_THAT(Labels(kSamples / "conv4.pth.tar", "query/bad.jpg"),
              HasSubstr("no query can be read"));
  fs::copy(folder / "query/bad.jpg", folder / "support/red");
  EXPECT_THAT(Labels(kSamples / "conv4.pth.tar"),
              HasSubstr("Cannot use these examples"));
}

TEST_F(ModelsTest, APicturesAnswerDoesNotDependOnTheOthers) {
  Colours();
  EXPECT_OK(
      Train("learner { kind: MAML inner_loop { steps: 2 query_statistics: "
            "TRANSDUCTIVE } }"));
  EXPECT_THAT(Labels(LastTraining()),
              testing::StartsWith(Labels(LastTraining(), "query/a.png")));
  EXPECT_OK(Train("learner { kind: TIM }"));
  EXPECT_THAT(Labels(LastTraining(), "query/a.png"),
              HasSubstr("some of every class"));
}

}  // namespace
}  // namespace fsl
