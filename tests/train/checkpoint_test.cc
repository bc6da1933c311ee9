#include "fsl/weights/checkpoint.h"

#include <ATen/ops/arange.h>

#include "fsl/base/files.h"
#include "tests/tracking/example.h"

namespace fsl {
namespace {

constexpr char kSample[] = "tests/train/version1.ckpt";

// What the sample holds.
Checkpoint Example() {
  const auto counting = [](int first) {
    return at::arange(first, first + 6, at::kFloat).view({1, 3, 2}).mT();
  };
  return {
      {{{"encoder.w", counting(0)}}, {{"encoder.running_var", counting(10)}}},
      7,
      {{"encoder.w/velocity", counting(20)}},
      {{{"encoder.w", counting(30)}}, {}},
      5,
      62.5,
      {"cat", "dog"}};
}

void ExpectExample(const std::filesystem::path& file) {
  const Checkpoint loaded = LoadCheckpoint(file, at::kCPU).value();
  const Checkpoint example = Example();
  EXPECT_TRUE(loaded.model.weights.at("encoder.w")
                  .equal(example.model.weights.at("encoder.w")));
  EXPECT_EQ(WeightsHash(loaded.model), WeightsHash(example.model));
  EXPECT_EQ(WeightsHash({loaded.optimizer}), WeightsHash({example.optimizer}));
  EXPECT_EQ(WeightsHash(loaded.best), WeightsHash(example.best));
  EXPECT_NE(WeightsHash(loaded.best), WeightsHash({example.model.weights}));
  EXPECT_EQ(loaded.classes, example.classes);
  EXPECT_EQ(loaded.step, 7);
  EXPECT_EQ(loaded.best_step, 5);
  EXPECT_EQ(loaded.best_accuracy, 62.5);
}

TEST(Checkpoint, ComesBackAsItWasSaved) {
  const std::filesystem::path file = FreshFolder() / "a.ckpt";
  EXPECT_OK(SaveCheckpoint(Example(), file));
  ExpectExample(file);
}

TEST(Checkpoint, Version1StillOpens) { ExpectExample(kSample); }

TEST(Checkpoint, RefusesDamagedForeignAndNewerFiles) {
  const std::filesystem::path file = FreshFolder() / "a.ckpt";
  const auto load = [&](const std::string& content) {
    EXPECT_OK(WriteFileAtomically(file, {content}));
    return LoadCheckpoint(file, at::kCPU).status();
  };
  const std::string good = Content(kSample);
  std::string flipped = good;
  flipped.back() ^= 1;
  for (const std::string& bad :
       {flipped, good.substr(0, 100), good.substr(0, 15), std::string(),
        std::string("<!DOCTYPE html>\n")}) {
    EXPECT_THAT(load(bad), IsError(absl::StatusCode::kDataLoss, "a.ckpt"));
  }
  EXPECT_THAT(load("fsl checkpoint 2 x\n"),
              IsError(absl::StatusCode::kInvalidArgument, "newer"));
}

}  // namespace
}  // namespace fsl
