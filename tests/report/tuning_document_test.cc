#include "fsl/report/tuning_document.h"

#include "fsl/analysis/trials.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace fsl {
namespace {

using testing::ElementsAre;

TrialResult Trial(const char* constant, const char* candidate, double accuracy,
                  bool chosen = false) {
  return {{constant, candidate, chosen}, {{"accuracy", accuracy}}};
}

TEST(Sensitivity, DoesNotBlameAConstantForOneThatIsChosenLater) {
  const std::vector<TrialResult> baseline = {Trial("steps", "20", 40),
                                             Trial("steps", "10", 50, true)};
  const std::vector<TrialResult> method = {
      Trial("views", "strong", 39), Trial("views", "weak", 41, true),
      Trial("steps", "20", 41), Trial("steps", "10", 51, true)};
  EXPECT_EQ(
      Turns(
          SensitivityOf(method, baseline, "accuracy").value_or(Sensitivity())),
      "views = strong (-1.00)");
}

TEST(Sensitivity, NamesTheCandidatesThatTurnTheSign) {
  const std::vector<TrialResult> baseline = {Trial("rate", "a", 40),
                                             Trial("rate", "b", 50),
                                             Trial("rate", "spare", 51, true)};
  std::vector<TrialResult> method = {
      Trial("rate", "a", 41), Trial("rate", "b", 52, true),
      Trial("weight", "x", 52), Trial("weight", "y", 53, true)};
  EXPECT_THAT(ChoiceOf(method), testing::FieldsAre("rate = b, weight = y", 3));
  EXPECT_THAT(SensitivityOf(method, baseline, "accuracy")
                  .value_or(Sensitivity())
                  .untried,
              ElementsAre("rate = spare"));
  const auto turns = [&] {
    return Turns(SensitivityOf(method, baseline, "accuracy")
                     .value_or(Sensitivity{0, {{}}}));
  };
  EXPECT_EQ(
      SensitivityOf(method, baseline, "accuracy").value_or(Sensitivity()).gain,
      2);
  EXPECT_EQ(turns(), "");
  method.push_back(Trial("weight", "tie", 51));
  method.push_back(Trial("weight", "z", 50.5));
  method.push_back({{"weight", "huge", false, "id", "diverged"}});
  method[0] = Trial("rate", "a", 39);
  EXPECT_EQ(
      turns(),
      "rate = a (-1.00); weight = tie (+0.00) or z (-0.50) or huge (failed)");
  EXPECT_FALSE(SensitivityOf(method, {}, "accuracy"));
}

TEST(TuningRemarks, GiveEachSideAndEachComparisonOnce) {
  const Contrast over_b{
      .first = "A",
      .second = "B",
      .metric = "accuracy",
      .effect = Effect(),
      .first_choice = {"rate = 1", 3},
      .second_choice = {"rate = 2", 3},
      .sensitivity = Sensitivity{0.5, {{"rate", "3", -1}}, {"rate = 2"}}};
  const Contrast over_c{.first = "A",
                        .second = "C",
                        .effect = Effect(),
                        .first_choice = over_b.first_choice,
                        .first_untrained = 2};
  Contrast unmeasured = over_b;
  unmeasured.second = "D";
  unmeasured.effect.reset();
  const std::vector<Finding> findings = {
      {.column = "1-shot", .contrasts = {over_b}},
      {.column = "1-shot", .contrasts = {over_b, over_c, unmeasured}}};
  EXPECT_THAT(
      TuningRemarks(findings).items,
      ElementsAre(
          "1-shot: A takes rate = 1, from 3 trials.",
          "1-shot: B takes rate = 2, from 3 trials.",
          "1-shot: C has no open constant.",
          "1-shot: A kept its starting weights in 2 of the seeds, as training "
          "did not improve on them.",
          "1-shot: on the validation classes, A gains +0.50 in accuracy over "
          "B, and the sign turns at rate = 3 (-1.00). A did not try rate = "
          "2."));
}

}  // namespace
}  // namespace fsl
