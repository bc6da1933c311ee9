#include "fsl/report/headlines.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "fsl/analysis/claims.h"
#include "fsl/report/markdown.h"
#include "fsl/report/query_text.h"

namespace fsl {
namespace {

constexpr char kGainsPlot[] =
    R"(set border 1; set xtics nomirror; set ytics scale 0; set lmargin 36
set yzeroaxis linetype 1 linecolor 'gray50'
set offsets graph 0.05, graph 0.05, 0, 0
set key above right horizontal samplen 2
set xlabel %s; set ytics (%s); set yrange [%d.6:-0.6]; set xrange [*<0:0<*]
plot $gains using 2:1:3 with xerrorbars linetype 1 linewidth 2 title 'measured', \
     $gains using 4:1 with points linetype 2 linewidth 2 pointtype 4 title 'published')";

// `line` is EXPERIMENT | COLUMN | CLAIM.
absl::StatusOr<Finding> FindHeadline(const Tracker& tracker,
                                     std::string_view line) {
  std::vector<std::string> key =
      absl::StrSplit(line, absl::MaxSplits(" | ", 2));
  if (key.size() != 3)
    return InputError("\"", line,
                      "\" is not EXPERIMENT | COLUMN | CLAIM. Correct it.");
  FSL_ASSIGN_OR_RETURN(const auto selections,
                       StoredSelections(tracker, key[0]));
  std::vector<MeasuredTable> real;
  for (const TableSelection& selection : selections) {
    FSL_ASSIGN_OR_RETURN(MeasuredTable table, MeasureTable(tracker, selection));
    if (!table.demo) real.push_back(std::move(table));
  }
  if (real.empty())
    return InputError(key[0], " has no results on real data. Run it first.");
  if (real.size() > 1)
    return InputError(key[0],
                      " has results of several protocols. Publish only one.");
  for (const Finding& finding : JudgeClaims(real[0])) {
    if (finding.column == key[1] && finding.claim == key[2]) return finding;
  }
  return InputError(key[0], " has no claim \"", key[2], "\" in the column \"",
                    key[1], "\". Correct it.");
}

class Headlines {
 public:
  void Add(const Finding& finding) {
    const bool failed = std::ranges::any_of(
        finding.contrasts,
        [](const Contrast& c) { return c.first_failed + c.second_failed > 0; });
    std::string claim = finding.claim,
                verdict = absl::StrCat(Name(finding.verdict),
                                       failed ? " (some seeds failed)" : "");
    if (finding.contrasts.empty())
      grid_.push_back({claim, verdict, "", "", ""});
    for (const Contrast& c : finding.contrasts) {
      const std::string name = c.first + " over " + c.second;
      std::string measured =
          c.effect ? absl::StrFormat("%+.2f", c.effect->mean) : "";
      // Without a verdict, an interval would mislead.
      if (c.effect && finding.p) {
        const double width = c.effect->HalfWidth(finding.level);
        absl::StrAppendFormat(&measured, " ± %.2f (%.3g%%)", width,
                              100 * (1 - finding.level));
        auto& [points, tics] = panels_[c.metric];
        points.push_back({1.0 * tics.size(), c.effect->mean, width,
                          c.published.value_or(NAN)});
        tics.push_back(
            absl::StrCat(Quoted(absl::StrReplaceAll(name, {{"%", "%%"}})), " ",
                         tics.size()));
      }
      grid_.push_back(
          {std::exchange(claim, ""), std::exchange(verdict, ""), name, measured,
           c.published ? absl::StrFormat("%+.2f", *c.published) : ""});
    }
  }

  std::string Text() const { return MarkdownTable(grid_); }

  void Draw(Sheet& sheet) const {
    for (const auto& [metric, panel] : panels_) {
      const auto& [points, tics] = panel;
      sheet.panels.push_back(
          DataBlock("gains", points) +
          absl::StrFormat(kGainsPlot,
                          Quoted("Gain in " + metric + ", in points"),
                          absl::StrJoin(tics, ", "), tics.size() - 1));
    }
  }

 private:
  Grid grid_ = {
      {"Claim", "Verdict", "Gain of", "Measured (confidence)", "Published"}};
  std::map<std::string, std::pair<Points, std::vector<std::string>>> panels_;
};

// The new text between a block's two comments.
absl::StatusOr<std::string> FillBlock(const Tracker& tracker,
                                      std::string_view comment,
                                      std::string_view old, Sheet& figure) {
  if (absl::ConsumePrefix(&comment, "findings")) {
    Headlines headlines;
    for (const std::string_view line :
         absl::StrSplit(comment, '\n', absl::SkipWhitespace())) {
      FSL_ASSIGN_OR_RETURN(
          const Finding finding,
          FindHeadline(tracker, absl::StripAsciiWhitespace(line)));
      headlines.Add(finding);
    }
    headlines.Draw(figure);
    return "\n\n" + headlines.Text() + "\n";
  }
  const std::vector<std::string> parts =
      absl::StrSplit(old, absl::MaxSplits('"', 2));
  if (!comment.starts_with("query") || parts.size() < 3)
    return InputError(
        "a block is neither findings nor a query with its SQL in double "
        "quotes. Correct it.");
  FSL_ASSIGN_OR_RETURN(const QueryResult answer, tracker.Query(parts[1]));
  return absl::StrCat(parts[0], "\"", parts[1], "\"\n", QueryMarkdown(answer),
                      "```\n\n");
}

}  // namespace

absl::StatusOr<FilledPage> FillPage(const Tracker& tracker,
                                    std::string_view page) {
  constexpr std::string_view kStart = "<!-- fsl ", kClose = "-->";
  FilledPage filled{.figure = {.title = "Measured and published gains",
                               .panel_width = 8,
                               .panel_height = 2.2}};
  for (size_t start = 0;
       (start = page.find(kStart)) != std::string_view::npos;) {
    const size_t close = page.find(kClose, start), body = close + kClose.size(),
                 end = close == std::string_view::npos
                           ? close
                           : page.find("<!-- end -->", body);
    if (end == std::string_view::npos || page.find(kStart, body) < end)
      return InputError("a block lacks its <!-- end -->. Add it.");
    start += kStart.size();
    FSL_ASSIGN_OR_RETURN(
        const std::string text,
        FillBlock(tracker, page.substr(start, close - start),
                  page.substr(body, end - body), filled.figure));
    absl::StrAppend(&filled.text, page.substr(0, body), text);
    page.remove_prefix(end);
  }
  if (filled.text.empty())
    return InputError(
        "it has no block to fill. docs/reports.md has their forms.");
  filled.text += page;
  return filled;
}

}  // namespace fsl
