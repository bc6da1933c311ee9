#include "fsl/config/fields.h"
#include "fsl/config/text.h"
#include "fsl/proto/config.pb.h"
#include "tests/support/text_proto.h"
#include "tests/tracking/example.h"

namespace fsl {
namespace {

using testing::HasSubstr;

constexpr auto kConfig = TextProto<RunConfig>;

std::string Complaint(const std::string& text) {
  RunConfig config;
  return std::string(ParseText(text, "mine.textproto", config).message());
}

TEST(ParseText, NamesTheFileTheLineAndTheNearestField) {
  const std::string message =
      Complaint("dataset: 'a'\nobjective { llc { gama: 1 } }");
  EXPECT_THAT(message, HasSubstr("mine.textproto, line 2"));
  EXPECT_THAT(message, HasSubstr("Did you mean \"gamma\"?"));
  EXPECT_THAT(Complaint("backbone { kind: wrn }"),
              HasSubstr("backbone.kind: CONV4 RESNET12"));
  EXPECT_THAT(Complaint("learner { feet {} }"),
              HasSubstr("Did you mean \"feat\"?"));
  EXPECT_THAT(Complaint("train.steps=5"), HasSubstr("line 1"));
}

TEST(ParseText, ReadsAFileSavedOnWindows) {
  RunConfig config;
  EXPECT_OK(ParseText("\xEF\xBB\xBF# Mine\r\n\r\ntrain {\r\n steps: 7\r\n}\r\n",
                      "", config));
  EXPECT_EQ(config.train().steps(), 7);
}

TEST(ParseText, KindsAndTheirSettingsNeedNoQuotesOrBrackets) {
  const std::string text =
      "dataset: \"feat { kind: A }\" learner { kind: FEAT feat { regularizer: "
      "-1 } }";
  EXPECT_EQ(ToOneLine(kConfig(text)), text);
  EXPECT_EQ(ToOneLine(kConfig("# {\ndataset: 'feat { ' 'kind: A }', learner: < "
                              "feat: {regularizer: -1f}; kind: 'FEAT' >")),
            text);
}

TEST(ParseStored, AnUnknownMethodsSettingsStillTellRunsApart) {
  const auto form = [](const std::string& scale) {
    RunConfig config;
    ParseStored("learner { kind: MINE mine { a { b: 1 } scale: " + scale +
                    " } temperature: 2 }",
                config);
    return Canonical(config);
  };
  EXPECT_THAT(form("1"),
              HasSubstr("learner.kind=MINE\nlearner.temperature=2\n"));
  EXPECT_NE(form("1"), form("2"));
}

TEST(Override, ZeroCountsAndListsAreReplaced) {
  RunConfig config = kConfig(
      "objective { llc { gamma: 2 views: 3 } } train { optimizer { schedule { "
      "at: [0.1, 0.2] } } }");
  Override(kConfig("objective { llc { gamma: 0 } } train { optimizer { "
                   "schedule { at: 0.5 } } }"),
           config);
  EXPECT_EQ(ToOneLine(config),
            "objective { llc { views: 3 gamma: 0 } } train { optimizer { "
            "schedule { at: 0.5 } } }");
}

TEST(Complete, WritesDefaultsAndDropsOtherKinds) {
  RunConfig config = kConfig("learner { kind: IMP feat { regularizer: 1 } }");
  Complete(config);
  EXPECT_THAT(ToOneLine(config.learner()),
              testing::EndsWith("RUNNING } imp { alpha: 1e-05 "
                                "initial_variance: 15 } transductive: false"));
  EXPECT_EQ(SetFields(config)["dataset"], "\"demo\"");
}

TEST(Canonical, HoldsJustWhatDiffersFromTheUnhashedValues) {
  RunConfig config = kConfig(
      "train { steps: 1000 optimizer { rate: 0.1 } } episode { shots: 5 }");
  Complete(config);
  config.clear_dataset();
  // The default of validation_ways is not what fsl did without that field.
  EXPECT_EQ(Canonical(config),
            "episode.shots=5\npretrain.validation_ways=100\ntrain.optimizer."
            "rate=0.1\n");
}

TEST(CheckBounds, NamesTheFieldAndTheBound) {
  const auto complaint = [](const std::string& text) {
    return std::string(CheckBounds(kConfig(text)).message());
  };
  EXPECT_EQ(complaint("episode { ways: 2 }"), "");
  EXPECT_EQ(complaint("episode { ways: 1 }"),
            "episode.ways is 1, and must be at least 2.");
  EXPECT_THAT(complaint("learner { temperature: 0 }"), HasSubstr("above 0"));
  EXPECT_THAT(complaint("learner { temperature: inf }"), HasSubstr("finite"));
  EXPECT_THAT(complaint("learner { temperature: nan }"),
              HasSubstr("temperature"));
  EXPECT_THAT(complaint("train { optimizer { momentum: 1 } }"),
              HasSubstr("below 1"));
  EXPECT_THAT(complaint("train { optimizer { schedule { at: [0, 2] } } }"),
              HasSubstr("at[1] is 2, and must be at most 1"));
}

}  // namespace
}  // namespace fsl
