#include <nlohmann/json.hpp>

#include "fsl/backbones/backbones.h"
#include "fsl/base/files.h"
#include "fsl/nn/backbone.h"
#include "fsl/weights/checkpoint.h"
#include "tests/workflows/fixture.h"

namespace fsl {
namespace {

using testing::HasSubstr;

constexpr char kVit[] = "kind: VIT vit { patch: 8 width: 8 depth: 1 heads: 2 }";

std::string Safetensors(const Weights& weights) {
  nlohmann::json header;
  std::string data;
  for (const auto& [name, tensor] : weights) {
    const size_t begin = data.size();
    data.append(static_cast<const char*>(tensor.data_ptr()), tensor.nbytes());
    header["module." + name] = {{"dtype", "F32"},
                                {"shape", tensor[0].sizes().vec()},
                                {"data_offsets", {begin, data.size()}}};
  }
  const std::string text = header.dump();
  const uint64_t length = text.size();
  return std::string(reinterpret_cast<const char*>(&length), sizeof length) +
         text + data;
}

class PretrainedTest : public RunnerTest {
 protected:
  absl::Status RunFrom(const std::string& name, const std::string& bytes) {
    EXPECT_OK(WriteFileAtomically(folder / name, {bytes}));
    RunConfig config = Tiny();
    *config.mutable_backbone() = TextProto<BackboneConfig>(kVit);
    config.clear_pretrain();
    config.mutable_pretrain()->set_weights(folder / name);
    return RunTable({.only = "(ViT-S/16) / mini 1", .overrides = config},
                    "llc/table11");
  }

  Model model =
      MakeBackbone(TextProto<BackboneConfig>(kVit), 16)->Init(RandomKey(7));
};

TEST_F(PretrainedTest, StandInForPretrainingUnderAnyName) {
  EXPECT_OK(RunFrom("a", Safetensors(model.weights)));
  EXPECT_THAT(out.str(), HasSubstr("starts from: VIT, the weights given in"));
  EXPECT_THAT(out.str(), testing::ContainsRegex("unknown[ \n]+classes"));
  EXPECT_EQ(Sql("SELECT may_have_seen_test_classes FROM results"), "1");
  EXPECT_EQ(Sql("SELECT weights_hash FROM runs WHERE stage = 'pretrain'"),
            WeightsHash(model));
  EXPECT_OK(RunFrom("b", Safetensors(model.weights)));
  EXPECT_EQ(Sql("SELECT count(*) FROM runs"), "3");
  model.weights["encoder.norm.bias"] += 1;
  EXPECT_OK(RunFrom("a", Safetensors(model.weights)));
  EXPECT_EQ(Sql("SELECT count(*) FROM runs"), "6");
}

TEST_F(PretrainedTest, ThatDoNotFitAreRefusedBeforeAnyRun) {
  const std::string whole = Safetensors(model.weights);
  for (const size_t size :
       {size_t{0}, size_t{5}, size_t{40}, whole.size() - 1, whole.size() - 4}) {
    EXPECT_THAT(RunFrom("cut", whole.substr(0, size)).message(),
                testing::ContainsRegex("cut is .*Download it again"));
  }
  model.weights["encoder.extra"] = model.weights["encoder.norm.bias"];
  model.weights["encoder.pos_embed"] = model.weights["encoder.cls_token"];
  model.weights.erase("encoder.norm.bias");
  EXPECT_THAT(
      RunFrom("other", Safetensors(model.weights)).message(),
      HasSubstr("encoder.norm.bias is absent\n  encoder.pos_embed is [1, 2, "
                "8], not [1, 5, 8]\n  encoder.extra is unknown"));
  EXPECT_FALSE(std::filesystem::exists(workspace.database));
}

}  // namespace
}  // namespace fsl
