#include "fsl/report/report.h"

#include <array>
#include <cstdlib>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "fsl/report/differences.h"
#include "fsl/report/html.h"
#include "fsl/report/latex.h"
#include "fsl/report/markdown.h"
#include "tests/report/seeded_table.h"

namespace fsl {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using enum ReportFormat;

class ReportTest : public SeededTableTest {
 protected:
  void SetUp() override {
    SeededTableTest::SetUp();
    Add("claim { text: 'LLC wins' compare { row: 'LLC' than: 'MAML' } } "
        "figure { kind: BY_ROW title: 'Rows' panel {} }");
    Finish("MAML", {50, 51, 52});
    Finish("LLC", {51.9, 53, 54.1});
    Finish("Aug", {-1});
    CellRecord missing = ExampleCell("MAML", "5-shot");
    missing.status = CellStatus::kMissing;
    missing.data_fingerprint = "";
    EXPECT_OK(tracker.SaveCell(missing));
  }
  std::string Text(ReportFormat format) {
    return Report(tracker,
                  {.format = format, .gnuplot = std::getenv("GNUPLOT")})
        .value();
  }
};

TEST_F(ReportTest, CsvNamesEachKindOfCell) {
  for (const char* row :
       {",Old,1-shot,quoted,accuracy,43.5,,0,0,,,,,,,,,\n",
        "\ntable1,small,\"\",1,mini,f1,MAML,1-shot,measured,accuracy,67,,3,0,",
        ",3,0,percent,51,",
        ",1,20,MAML-eval-0 MAML-eval-1 MAML-eval-2,\"\",0,0\n",
        ",MAML,5-shot,missing,", ",LLC,5-shot,not run,",
        ",Aug,1-shot,failed,accuracy,,,0,1,"}) {
    EXPECT_THAT(Text(kCsv), HasSubstr(row));
  }
  EXPECT_THAT(Text(kClaimsCsv),
              ContainsRegex("LLC wins,\"\",1-shot,supported,[^\n]*,LLC,MAML,"
                            "accuracy,0,,1.25,0,percent,[^\n]*,0.95,"));
}

TEST(LatexTable, HasOnlyTheBestInBoldAndNothingEmpty) {
  MeasuredTable table{.selection = {.experiment = "a_b", .scale = "small"}};
  table.definition.add_column()->set_label("never run");
  table.definition.add_column()->set_label("50%");
  for (const auto& [label, mean] :
       {std::pair("A&B", 61.0), {"quoted", 0}, {"C", 62.5}}) {
    MeasuredRow& row = table.rows.emplace_back();
    row.definition.set_label(label);
    row.cells.resize(2);
    if (mean > 0) row.cells[1].metrics["accuracy"] = {"percent", {mean, 0.5}};
  }
  EXPECT_THAT(LatexTable(table), HasSubstr(R"(\begin{tabular}{lr}
\toprule
Method & 50\% \\
\midrule
A\&B & 61.00 $\pm$ 0.50 \\
C & \textbf{62.50} $\pm$ 0.50 \\
\bottomrule)"));
}

TEST_F(ReportTest, LatexMarksEachKindOfCell) {
  for (const char* part :
       {"\\toprule", "\\fslmeasured{51.00 $\\pm$ 8.77} & \\fslpublished{67.00}",
        "\\fslquoted{quoted}", "\\fslfailed{failed}", "\\fslmissing{missing}",
        "\\fslsupported{supported}", "\\end{document}"}) {
    EXPECT_THAT(Text(kLatex), HasSubstr(part));
  }
}

TEST_F(ReportTest, EveryLinkOfThePageLeadsWithinIt) {
  const std::string page = Text(kHtml);
  int cells = 0, pictures = 0;
  for (const std::string_view value : absl::StrSplit(page, '"')) {
    std::string svg;
    if (value.starts_with("#") && value != "#closed") {
      EXPECT_THAT(page, HasSubstr(absl::StrCat(" id=", value.substr(1), ">")));
      cells += value.starts_with("#cell");
    } else if (value.starts_with("data:image/svg+xml;base64,")) {
      ASSERT_TRUE(
          absl::Base64Unescape(value.substr(value.find(',') + 1), &svg));
      EXPECT_THAT(svg, HasSubstr((std::array{">1. LLC over MAML, 1-shot<",
                                             ">Rows<", ">LLC / 1-shot<"}
                                      .at(pictures++))));
    }
  }
  EXPECT_EQ(cells, 4);
  EXPECT_EQ(pictures, 3);
  EXPECT_THAT(page, Not(ContainsRegex("<script|<link|https?:")));
  for (const char* part :
       {"class=measured><a", "class=failed><a", "class=missing><a",
        "class=quoted>quoted", "class=supported>supported", "c0ffee (dirty)",
        "fsl reproduce LLC-eval-2", "fsl reproduce Aug-train-0",
        "//experiments:table1 -- --scale=small --seeds=0,1,2 --dataset",
        "--dataset=mini_imagenet=mini --only=&#39;^LLC / 1-shot$&#39;",
        "<pre>eval { episodes: 20"}) {
    EXPECT_THAT(page, HasSubstr(part));
  }
}

TEST_F(ReportTest, OtherDataOrScalesGetTablesOfTheirOwn) {
  tag = fingerprint = "f2";
  Finish("MAML", {90});
  tag = scale = "demo";
  Finish("MAML", {30});
  EXPECT_THAT(Text(kMarkdown),
              ContainsRegex("fingerprint f1.*MAML +\\| 51.00.*fingerprint f2.*"
                            "MAML +\\| 90.00.*Scale: demo.*MAML +\\| 30.00"));
  EXPECT_THAT(Text(kCsv), HasSubstr(",MAML,1-shot,demo,"));
  EXPECT_THAT(Report(tracker, {.scale = "demo"}).value(),
              Not(HasSubstr("90.00")));
  EXPECT_THAT(Report(tracker, {.experiments = {"table2"}}).status(),
              IsError(absl::StatusCode::kNotFound, "which has table1"));
}

TEST_F(ReportTest, CellsThatNeverRanAreOnlyNamed) {
  Add("row { label: 'Later' layer {} } column { label: '9-shot' }");
  EXPECT_THAT(Text(kMarkdown),
              HasSubstr("Not yet run: Later; the column 9-shot."));
  EXPECT_THAT(Text(kMarkdown), Not(ContainsRegex("\\| (Later|9-shot)")));
}

TEST_F(ReportTest, SeedsOfAnEarlierConfigAreLeftOut) {
  tag = "new";
  training = "ways: 7";
  Finish("MAML", {70});
  EXPECT_THAT(Text(kMarkdown),
              ContainsRegex("MAML +\\| 70.00[^\n]*\n[^\n]*n=1"));
  EXPECT_THAT(Text(kMarkdown), ContainsRegex("Left out.*seed.1.*seed.2"));
}

TEST_F(ReportTest, OnlyPaperScaleShowsTheGapToThePaper) {
  EXPECT_THAT(Text(kMarkdown), Not(HasSubstr("less published")));
  scale = "paper";
  Finish("MAML", {60});
  EXPECT_THAT(Text(kMarkdown), ContainsRegex("less published +\\| -7.00"));
}

TEST_F(ReportTest, DiffNamesWhatDiffersAlongTheChain) {
  const auto diff = [&](const std::string& a, const std::string& b) {
    return Markdown(DifferencesDocument(
        FindDifferences(tracker, ResolveLineage(tracker, a).value(), tracker,
                        ResolveLineage(tracker, b).value())
            .value(),
        "a", "b"));
  };
  EXPECT_THAT(diff("LLC-eval-0", "LLC-eval-1"),
              ContainsRegex("train: train.seed \\| 0 \\| 1 .*first in episode "
                            "0 +\\| 71.9 +\\| 73 .*first at step 1 .*"
                            "The same: data, code, machine\\."));
  EXPECT_EQ(diff("LLC-eval-0", "LLC-eval-0"),
            "The same: config, data, code, machine, results.\n");
}

TEST(Formats, TextStaysText) {
  const std::string text = "[<b>\\input{x} $5% & a_b^~ #1 'q\" --\n";
  const Document document = {
      Heading{2, text}, Paragraph{text},
      Note{text},       Items{{text}},
      Code{text},       Tabular{{{text}}, {{text, {{{text, Mark::kDemo}}}}}}};
  const auto count = [](const std::string& all, std::string_view part) {
    return std::vector<std::string>(absl::StrSplit(all, part)).size() - 1;
  };
  EXPECT_EQ(count(Html(document),
                  "[&lt;b&gt;\\input{x} $5% &amp; a_b^~ #1 &#39;q&quot; --"),
            8);
  EXPECT_EQ(count(Latex(document),
                  R"({[}\textless{}b\textgreater{}\textbackslash{}input\{x\} )"
                  R"(\$5\% \& a\_b\textasciicircum{}\textasciitilde{} \#1 )"
                  R"(\textquotesingle{}q" -{}-{})"),
            8);
}

TEST_F(ReportTest, TheManualsQueriesAllGiveRows) {
  int queries = 0;
  for (const std::string_view part :
       absl::StrSplit(Content("docs/database.md"), "```")) {
    if (!part.starts_with("sql\n")) continue;
    const std::string sql =
        absl::StrReplaceAll(part.substr(4), {{"table1_mini", "table1"},
                                             {"3fa9", "LLC-train-0"},
                                             {"81d2", "LLC-eval-0"},
                                             {"c07e", "MAML-eval-0"}});
    const auto result = tracker.Query(sql);
    ASSERT_EQ(result.status(), absl::OkStatus()) << sql;
    ASSERT_FALSE(result->rows.empty()) << sql;
    EXPECT_NE(result->rows[0][0], QueryResult::Value()) << sql;
    ++queries;
  }
  EXPECT_GE(queries, 5);
}

TEST_F(ReportTest, TheManualNamesEveryColumnOfTheSchema) {
  const std::string manual = Content("docs/database.md");
  for (const std::string_view name :
       absl::StrSplit(Ask(tracker,
                          "SELECT c.name FROM sqlite_master AS t, "
                          "pragma_table_info(t.name) "
                          "AS c UNION SELECT tbl_name FROM sqlite_master"),
                      '\n')) {
    EXPECT_TRUE(absl::StrContains(manual, absl::StrCat("`", name, "`")))
        << name;
  }
}

}  // namespace
}  // namespace fsl
