#include "fsl/runner/single.h"

#include "fsl/base/files.h"
#include "tests/runner/fixture.h"

namespace fsl {
namespace {

using testing::HasSubstr;

constexpr char kExample[] = "experiments/examples/llc.textproto";

TEST_F(RunnerTest, TrainsAConfigAndTestsItAgain) {
  EXPECT_OK(TrainConfigFile(kExample, Tiny(), workspace, out));
  EXPECT_THAT(out.str(), HasSubstr("consistency: "));
  const auto evaluate = [&](const std::string& stage,
                            const std::string& overrides) {
    const std::string id =
        Sql("SELECT id FROM runs WHERE stage = '" + stage + "' LIMIT 1");
    return EvaluateRun(id.substr(0, 8), TextProto<RunConfig>(overrides),
                       workspace, out);
  };
  EXPECT_OK(evaluate("eval", ""));
  EXPECT_EQ(Sql("SELECT count(*) FROM attempts"), "3");
  EXPECT_OK(evaluate("train", "episode { shots: 2 } eval { episodes: 4 }"));
  EXPECT_OK(evaluate("pretrain", "eval { episodes: 5 }"));
  EXPECT_EQ(Sql("SELECT episodes FROM run_metrics WHERE metric = 'accuracy' "
                "ORDER BY 1"),
            "3\n4\n5");

  EXPECT_THAT(evaluate("train", "backbone { conv4 { width: 9 } }"),
              IsError(absl::StatusCode::kInvalidArgument, "has no encoder."));
  EXPECT_THAT(evaluate("train", "train { steps: 9 }"),
              IsError(absl::StatusCode::kInvalidArgument, "no effect"));
  EXPECT_EQ(Sql("SELECT count(*) FROM runs"), "5");
}

TEST_F(RunnerTest, RefusesAFieldOfAnotherLearner) {
  const std::filesystem::path file = folder / "mine.textproto";
  EXPECT_OK(WriteFileAtomically(file, {"learner { inner_loop { steps: 5 } }"}));
  EXPECT_THAT(
      TrainConfigFile(file, {}, workspace, out),
      IsError(absl::StatusCode::kInvalidArgument,
              "mine.textproto: learner.inner_loop.steps has no effect"));
}

}  // namespace
}  // namespace fsl
