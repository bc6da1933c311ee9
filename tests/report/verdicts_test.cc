#include "fsl/analysis/claims.h"
#include "fsl/report/comparison.h"
#include "fsl/report/markdown.h"
#include "fsl/report/report.h"
#include "fsl/report/table_document.h"
#include "tests/report/seeded_table.h"

namespace fsl {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using enum Verdict;

class VerdictsTest : public SeededTableTest {
 protected:
  void Claim(const std::string& comparisons) {
    Add("claim { text: 'It is so' source: 'p. 1' column: '1-shot' " +
        comparisons + " }");
  }
  MeasuredTable Measured() {
    return MeasureTable(tracker, StoredSelections(tracker, "table1").value()[0])
        .value();
  }
  std::vector<Verdict> Verdicts() {
    std::vector<Verdict> verdicts;
    for (const Finding& finding : JudgeClaims(Measured()))
      verdicts.push_back(finding.verdict);
    return verdicts;
  }
  std::string Text() { return Markdown(TableDocument(Measured()).value()); }
  std::string Compare(const std::string& a, const std::string& b, bool all) {
    const auto document = CompareRuns(tracker, a, b, all);
    return document.ok() ? Markdown(*document) : document.status().ToString();
  }
};

constexpr char kBeats[] = "compare { row: 'LLC' than: 'MAML' }";

TEST_F(VerdictsTest, GivesTheEffectItsIntervalAndWhatCouldBeDetected) {
  Claim(kBeats);
  Finish("MAML", {50, 51, 52});
  Finish("LLC", {51.9, 53, 54.1});
  // The differences deviate by 0.1, and t is 4.30.
  EXPECT_THAT(Text(), HasSubstr(R"(#### It is so (accuracy; p. 1)

| Seeds × episodes, confidence   | effect       | published | detectable |
|--------------------------------|--------------|-----------|------------|
| 1-shot: 3 × 20, 95%, p < 0.001 | supported    |           |            |
|   ↳ LLC − MAML > 0             | +2.00 ± 0.25 | +1.25     | 0.33       |

- All seeds of a side share one pre-training)"));
  EXPECT_THAT(Text(), HasSubstr("### Verdicts at small scale"));
}

TEST_F(VerdictsTest, SeedsThatDisagreeAreInconclusiveHoweverManyEpisodes) {
  Claim(kBeats);
  episodes = 2000;
  Finish("MAML", {50, 50, 50});
  Finish("LLC", {54, 50, 52});
  EXPECT_THAT(Verdicts(), ElementsAre(kInconclusive));
  Finish("LLC", {48, 48.1, 47.9});
  EXPECT_THAT(Verdicts(), ElementsAre(kContradicted));
}

TEST_F(VerdictsTest, AnOpenSignMayStillExcludeThePublishedGain) {
  Claim(kBeats);  // published as 1.25
  Finish("MAML", {50, 50, 50});
  Finish("LLC", {50.6, 50.1, 49.6});  // up to 1.34
  EXPECT_THAT(Verdicts(), ElementsAre(kInconclusive));
  Finish("LLC", {50.5, 50.1, 49.7});  // up to 1.09
  EXPECT_THAT(Verdicts(), ElementsAre(kExcluded));
  EXPECT_THAT(Report(tracker, {}).value(),
              ContainsRegex("^## The claims.*1. It is so \\(1-shot\\) "
                            "\\| \\+1.25 +\\| \\+0.10 ± 0.99 "
                            "\\| published gain excluded \\| small, 3 seeds"));
  // The baseline's failure flatters it.
  Finish("MAML", {50, 50, 50, -1});
  EXPECT_THAT(Verdicts(), ElementsAre(kInconclusive));
}

TEST_F(VerdictsTest, AlongACurveOneLineStandsForEqualVerdicts) {
  Add(R"pb(column { label: "a" x: 1 }
           column { label: "b" x: 2 }
           column { label: "c" x: 3 }
           column { label: "d" x: 4 }
           column { label: "e" x: 5 }
           column { label: "f" x: 6 }
           claim {
             text: "It is so"
             compare { row: "LLC" than: "MAML" }
           })pb");
  const std::pair<const char*, double> gains[] = {
      {"1-shot", -1}, {"5-shot", -1}, {"a", 1},     {"b", 2},
      {"c", 3},       {"d", -1},      {"e", -0.01}, {"f", 0.01}};
  for (const auto& [label, gain] : gains) {
    column = tag = label;
    Finish("MAML", {50, 50, 50});
    Finish("LLC", {50 + gain, 50.1 + gain, 49.9 + gain});
  }
  EXPECT_THAT(
      Report(tracker, {}).value(),
      ContainsRegex("2. It is so \\(5-shot\\).*"
                    "3. It is so \\(c, and the same verdict from a\\) \\| - +"
                    "\\| \\+3.00 .*4. It is so \\(d\\).*"
                    "5. It is so \\(e\\).*6. It is so \\(f\\)"));
}

TEST_F(VerdictsTest, TheClaimsNameWhatTellsATablesRunsApart) {
  Add("benchmark: 'mini'");
  Claim(kBeats);
  Add("claim { text: 'Waits' column: '1-shot' compare { row: 'Aug' than: "
      "'MAML' } }");
  const auto report = [&] {
    Finish("MAML", {50, 50, 50});
    Finish("LLC", {52, 52.1, 51.9});
    return Report(tracker, {}).value();
  };
  variant = tag = "longer";
  EXPECT_THAT(report(), testing::AllOf(HasSubstr("small, 3 seeds, longer |"),
                                       HasSubstr(", with --set\n\n- Scale")));
  EXPECT_THAT(
      Markdown(RecordDocument(tracker, tracker.Experiments()->front()).value()),
      ContainsRegex("^## Our record, [^,]*, with --set\n"));
  variant = tag = "";
  EXPECT_THAT(report(), testing::AllOf(ContainsRegex("small, 3 seeds +\\|"),
                                       HasSubstr("small, 3 seeds, longer |"),
                                       ContainsRegex("Another.1.of")));
  dataset = fingerprint = tag = "other";
  EXPECT_THAT(report(), HasSubstr("small, 3 seeds, mini, longer "));
}

TEST_F(VerdictsTest, HolmCountsTheClaimsThatCanBeTested) {
  Finish("MAML", {50, 50, 50});
  Finish("LLC", {52.7, 52, 51.3});  // p = 0.038
  Claim(kBeats);
  Claim("compare { row: 'Aug' than: 'MAML' }");
  EXPECT_THAT(Verdicts(), ElementsAre(kSupported, kNotRun));
  EXPECT_THAT(Text(), HasSubstr("Not run: It is so (1-shot)."));
  Finish("Aug", {49, 50, 51});
  EXPECT_THAT(Verdicts(), ElementsAre(kInconclusive, kInconclusive));
  // Choosing rows does not shrink the family.
  MeasuredTable chosen = Measured();
  chosen.selection.only = "LLC";
  EXPECT_THAT(JudgeClaims(chosen),
              ElementsAre(testing::Field(&Finding::verdict, kInconclusive)));
}

TEST_F(VerdictsTest, AControlOfOursChangesNoVerdictOnThePaper) {
  Finish("MAML", {50, 50, 50});
  Finish("LLC", {52.7, 52, 51.3});  // p = 0.038
  Finish("Aug", {49, 50, 51});
  Claim(kBeats);
  Claim("control: true compare { row: 'Aug' than: 'MAML' }");
  EXPECT_THAT(Verdicts(), ElementsAre(kSupported, kInconclusive));
  Claim(std::string("control: true ") + kBeats);
  EXPECT_THAT(Verdicts(),
              ElementsAre(kSupported, kInconclusive, kInconclusive));
}

TEST_F(VerdictsTest, TheViewOfCellsAveragesWhatReportsDo) {
  Finish("LLC", {10, 10, 10, 10});
  training = "ways: 9";
  Finish("LLC", {50, 52, 54});
  scale = tag = "demo";
  Finish("LLC", {90});
  EXPECT_EQ(
      Ask(tracker,
          "SELECT scale, seeds, mean, seed_sd FROM cell_results ORDER BY 1"),
      "demo|1|90|NULL\nsmall|3|52|2");
  EXPECT_THAT(Text(),
              ContainsRegex("LLC +\\| 52.00 [^\n]*\n[^\n]*sd 2.00, n=3"));
}

TEST_F(VerdictsTest, AStaleSideIsNotJudged) {
  Claim(kBeats);
  Finish("MAML", {34, 34, 34});
  Finish("LLC", {50, 50.1, 49.9});
  CellRecord plan = ExampleCell("MAML", "1-shot");
  plan.recipe = "another";
  EXPECT_OK(tracker.SavePlans({&plan, 1}));
  EXPECT_THAT(Verdicts(), ElementsAre(kWithheld));
  EXPECT_THAT(Text(), ContainsRegex(
                          "MAML +\\| stale .*Run them again.*a side is stale"));
  EXPECT_THAT(Text(), Not(HasSubstr("+16.00")));
}

TEST_F(VerdictsTest, SidesMustStartFromTheSameRunOfAPretraining) {
  Claim(kBeats);
  Finish("MAML", {50, 50, 50});
  start_weights = tag = "f00d";
  Finish("LLC", {60, 60.1, 59.9});
  EXPECT_THAT(Verdicts(), ElementsAre(kWithheld));
  EXPECT_THAT(Text(), HasSubstr("different runs of one"));
  // Nor are such seeds pooled.
  Finish("MAML", {40});
  EXPECT_THAT(Text(), ContainsRegex("MAML +\\| 40.00 .*\\+20.00"));
  EXPECT_THAT(Compare("LLCf00d-eval-0", "MAMLf00d-eval-0", true),
              HasSubstr(": 1 × 20"));
}

TEST_F(VerdictsTest, AMarkedFigureIsJudgedOnlyAgainstAMarkedOne) {
  Claim(kBeats);
  Finish("MAML", {50, 50, 50});
  seen = true;
  Finish("LLC", {60, 60.1, 59.9});
  EXPECT_THAT(Verdicts(), ElementsAre(kWithheld));
  for (const std::string& text :
       {Text(), Compare("LLC-eval-0", "MAML-eval-0", true)}) {
    EXPECT_THAT(text, HasSubstr("one side alone may have seen"));
    EXPECT_THAT(text, Not(HasSubstr("+10.00")));
  }
  Finish("MAML", {50, 50, 50});
  EXPECT_THAT(Verdicts(), ElementsAre(kSupported));
  for (const ReportFormat format :
       {ReportFormat::kMarkdown, ReportFormat::kLatex}) {
    EXPECT_THAT(Report(tracker, {.format = format}).value(),
                ContainsRegex("may have seen the test classes[^\n]*yes.*"
                              "may have seen the test classes[^\n]*both"));
  }
  for (const ReportFormat format :
       {ReportFormat::kCsv, ReportFormat::kClaimsCsv}) {
    EXPECT_THAT(Report(tracker, {.format = format}).value(),
                ContainsRegex(",may_have_seen_test_classes,transductive(,row_"
                              "constants[a-z_,]*)?\r?\n.*"
                              "LLC[^\n]*,1,(0|\"\",\"\",\"\",)\r?\n"));
  }
}

TEST_F(VerdictsTest, ARunEndsOnItsTableAndTheNextStep) {
  Add("row { label: 'Big (WRN)' layer {} }");
  Claim("compare { row: 'Big (WRN)' than: 'MAML' }");
  const auto closing = [&] {
    return Markdown(ClosingDocument(Measured(), {}).value());
  };
  backbone = "Conv4";
  Finish("MAML", {50});
  Finish("Big (WRN)", {60});
  EXPECT_THAT(
      closing(),
      ContainsRegex(
          "Big \\(Conv4, paper: WRN\\) − MAML.*## Table 1.*"
          "Big \\(Conv4, paper: WRN\\) +\\| 60.00.*--seeds=0,1,2`.\n$"));
  Finish("MAML", {50, 50, 50});
  Finish("Big (WRN)", {60, 60.1, 59.9});
  EXPECT_THAT(closing(), testing::EndsWith("above the table: 1 supported.\n"));
}

TEST_F(VerdictsTest, BestNeedsEveryComparison) {
  Claim("compare { row: 'LLC' than: ['MAML', 'Aug'] }");
  Finish("MAML", {40, 40.1, 39.9});
  Finish("LLC", {50, 50, 50});
  EXPECT_THAT(Verdicts(), ElementsAre(kWithheld));
  for (const auto& [rival, verdict] : {std::pair(45.0, kSupported),
                                       {49.9, kInconclusive},
                                       {55, kContradicted}}) {
    Finish("Aug", {rival - 0.2, rival, rival + 0.2});
    EXPECT_THAT(Verdicts(), ElementsAre(verdict)) << rival;
  }
}

TEST_F(VerdictsTest, AnAbsenceIsShownOnlyWithinItsMargin) {
  Claim("compare { row: 'Aug' than: 'MAML' below: 0.5 }");
  Finish("MAML", {50, 50, 50});
  Finish("Aug", {48, 50, 52});  // no gain is seen, and none is ruled out
  EXPECT_THAT(Verdicts(), ElementsAre(kInconclusive));
  Finish("Aug", {45, 45.1, 44.9});
  EXPECT_THAT(Verdicts(), ElementsAre(kSupported));
  Claim(
      "compare { row: 'Aug' than: 'MAML' above: -11 below: -9 relative: true "
      "}");
  Claim("compare { row: 'Aug' than: 'MAML' above: -0.5 below: 0.5 }");
  EXPECT_THAT(Verdicts(), ElementsAre(kSupported, kSupported, kContradicted));
}

TEST_F(VerdictsTest, ASideDoesNotWinByItsSurvivors) {
  Claim(kBeats);
  Finish("MAML", {50, 50, 50, 50, -1});
  Finish("LLC", {52, 52.1, 51.9, 52, 52});
  EXPECT_THAT(Verdicts(), ElementsAre(kSupported));
  Finish("LLC", {52, 52.1, 51.9, -1, -1});
  EXPECT_THAT(Verdicts(), ElementsAre(kInconclusive));
  EXPECT_THAT(Text(), ContainsRegex("seeds of LLC +\\| 2 failed"));
  EXPECT_THAT(Text(), HasSubstr("looks better has failed seeds"));
}

TEST_F(VerdictsTest, TwoSeedsOrADemoShowTheEffectWithoutAVerdict) {
  Claim(kBeats);
  Finish("MAML", {50, 50, 50});
  Finish("LLC", {60, 60});
  EXPECT_THAT(Verdicts(), ElementsAre(kWithheld));
  EXPECT_THAT(Text(), ContainsRegex("\\+10.00 .*fewer than 3 seeds"));
  scale = "demo";
  Finish("MAML", {50, 50, 50});
  Finish("LLC", {60, 60, 60});
  const auto demo = StoredSelections(tracker, "table1").value().at(1);
  EXPECT_THAT(
      Markdown(TableDocument(MeasureTable(tracker, demo).value()).value()),
      ContainsRegex("demo effect.*no verdict.*\\+10.00 "));
}

TEST_F(VerdictsTest, GeneratedImagesAreADemoAtAnyScale) {
  Claim(kBeats);
  dataset = "mini+demo_shifted_cub";
  Finish("MAML", {50, 50, 50});
  Finish("LLC", {60, 60, 60});
  EXPECT_THAT(Verdicts(), ElementsAre(kWithheld));
  EXPECT_THAT(Text(), Not(HasSubstr("measured")));
}

TEST_F(VerdictsTest, SaysWhyAnIntervalOutsideTheClaimDoesNotContradictIt) {
  Claim("compare { row: 'LLC' than: ['MAML', 'Aug'] }");
  Finish("Aug", {52.7, 52, 51.3});  // p = 0.038, and there are two
  Finish("MAML", {40, 41, 42});
  Finish("LLC", {50, 50, 50});
  EXPECT_THAT(Text(), HasSubstr("Inconclusive, as one of several comparisons"));
}

TEST_F(VerdictsTest, PairsOnlyIdenticalEpisodes) {
  Claim(kBeats);
  Finish("MAML", {50, 50, 50});
  episodes = 50;
  Finish("LLC", {60, 60, 60});
  EXPECT_THAT(Text(), ContainsRegex("3 × 20[^\n]*supported"));
  evaluation = "seed: 1";
  Finish("LLC", {60, 60, 60});
  EXPECT_THAT(Text(), HasSubstr("No verdict, as the two sides met other"));
}

TEST_F(VerdictsTest, RefusesAClaimAboutNothing) {
  for (const char* claim :
       {"", "compare { row: 'LLC' }", "compare { row: 'LLC' than: 'Old' }",
        "column: '2-shot' compare { row: 'LLC' than: 'MAML' }",
        "compare { row: 'LLC' than: 'MAML' above: 1 below: 1 }"}) {
    Table bad = table;
    *bad.add_claim() = TextProto<fsl::Claim>(claim);
    EXPECT_TRUE(absl::IsInvalidArgument(CheckClaims(bad))) << claim;
  }
}

TEST_F(VerdictsTest, CompareJudgesAnyTwoRuns) {
  Finish("MAML", {50, 51, 52, -1});
  Finish("LLC", {51.9, 53, 54.1});
  EXPECT_THAT(Compare("LLC-eval-0", "MAML-train-2", false),
              ContainsRegex("no verdict.* -0.10 ± "));
  EXPECT_THAT(Compare("LLC-eval-0", "MAML-eval-2", true),
              ContainsRegex("train.steps.*supported.*\\+2.00 ± 0.25.*"
                            "seeds of B +\\| 1 failed"));
  EXPECT_THAT(Compare("LLC-eval-0", "MAML-train-3", false),
              HasSubstr("is no evaluation"));
}

TEST_F(VerdictsTest, CompareRefusesOtherEpisodes) {
  Finish("MAML", {50});
  const auto refusal = [&] {
    Finish("LLC", {60});
    return Compare("LLC" + tag + "-eval-0", "MAML-eval-0", false);
  };
  EXPECT_THAT(refusal(), Not(HasSubstr("other episodes")));
  evaluation = "split: VAL";
  EXPECT_THAT(refusal(), HasSubstr("episodes: eval.split is VAL and TEST."));
  evaluation = "";
  episodes = 30;
  EXPECT_THAT(refusal(), HasSubstr("eval.episodes is 30 and 20"));
  tag = fingerprint = "f2";
  EXPECT_THAT(refusal(), HasSubstr("data fingerprint is f2 and f1"));
}

}  // namespace
}  // namespace fsl
