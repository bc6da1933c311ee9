#include "fsl/report/overview.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "fsl/analysis/claims.h"
#include "fsl/report/findings_document.h"
#include "fsl/report/table_notes.h"

namespace fsl {
namespace {

constexpr std::pair<std::string_view, std::string_view> kPapers[] = {
    {"LLC",
     "\"Learn to Learn Consistently via Meta Self-Distillation for Few-Shot "
     "Classification\", an anonymous submission to ICLR 2026, which was "
     "withdrawn."},
    {"MLMT",
     "\"Meta-Learning across Meta-Tasks for Few-Shot Learning\", by Fei, Lu, "
     "Gao, Tian, Xiang and Wen (arXiv 2002.04274), which its authors "
     "withdrew."}};

constexpr char kGainsPlot[] =
    R"(set border 1; set xtics nomirror; set ytics scale 0; set lmargin at screen 0.5
set yzeroaxis linetype 1 linecolor 'gray50'
set offsets graph 0.05, graph 0.05, 0, 0
set key above right horizontal samplen 2
set xlabel 'Gain in accuracy, in points'
set ytics (%s); set yrange [%d.6:-0.6]; set xrange [*<0:0<*]
plot $gains using 2:1:3 with xerrorbars linetype 1 linewidth 2 title 'ours', \
     $gains using 4:1 with points linetype 2 linewidth 2 pointtype 4 title 'published')";

struct Judged {
  const MeasuredTable* table;
  size_t place;  // of that table
  Finding finding;
  Contrast contrast;
  RunRecord run;      // an evaluation of its first side
  std::string alike;  // the first of the columns that it also stands for

  // The one that its source names, if any.
  std::string_view Paper() const {
    for (const auto& [name, about] : kPapers) {
      if (absl::StrContains(finding.source, name)) return name;
    }
    return "";
  }
  int Pixels() const { return StoredConfig(run).input().size(); }
};

int ColumnOf(const MeasuredTable& table, const std::string& label) {
  const auto& columns = table.definition.column();
  return std::ranges::find(columns, label, &Table::Column::label) -
         columns.begin();
}

RunRecord EvaluationOf(const MeasuredTable& table, const std::string& row,
                       const std::string& column) {
  return std::ranges::find(
             table.rows, row,
             [](const MeasuredRow& each) { return each.definition.label(); })
      ->cells[ColumnOf(table, column)]
      .results[0]
      .lineage.back();
}

std::string ClaimText(const Judged& judged) {
  const auto& [table, place, finding, c, run, alike] = judged;
  const std::string_view paper = judged.Paper();
  return absl::StrCat(
      absl::StrContains(finding.claim, paper) ? "" : absl::StrCat(paper, ": "),
      finding.claim, " (", finding.column,
      alike.empty() ? "" : ", and the same verdict from " + alike,
      finding.contrasts.size() > 1 ? "; " + c.first + " over " + c.second : "",
      ")");
}

std::string VerdictText(const Judged& judged) {
  const Contrast& c = judged.contrast;
  std::string text(Name(judged.finding.verdict));
  if (c.first_failed + c.second_failed > 0) text += "; some seeds failed";
  if (c.may_have_seen_test_classes) absl::StrAppend(&text, "; ", kSeenMark);
  if (!c.transductive.empty()) text += "; transductive: " + c.transductive;
  if (c.first_untrained > 0) text += "; some seeds kept their starting weights";
  if (c.first_choice.trials != c.second_choice.trials)
    absl::StrAppend(&text, "; ", c.first_choice.trials, " trials against ",
                    c.second_choice.trials);
  if (c.first_choice.trials == 0 || c.second_choice.trials == 0) return text;
  std::set<std::string> constants;
  // Trials need not measure the claim's metric.
  if (c.sensitivity) {
    for (const Sensitivity::Turn& turn : c.sensitivity->turns)
      constants.insert(turn.constant);
  }
  return text + (constants.empty() ? "; tuned"
                                   : "; tuned, and the sign turns with " +
                                         absl::StrJoin(constants, ", "));
}

// Whether `b` has the verdict and the sign of `a`, at the next point of a
// curve.
bool Continues(const Judged& a, const Judged& b) {
  const int column = ColumnOf(*b.table, b.finding.column);
  return a.table == b.table && a.finding.claim == b.finding.claim &&
         b.table->definition.column(column).has_x() &&
         ColumnOf(*a.table, a.finding.column) + 1 == column &&
         VerdictText(a) == VerdictText(b) &&
         (a.contrast.effect->mean > 0) == (b.contrast.effect->mean > 0);
}

std::string ScaleText(const Judged& judged,
                      std::span<const MeasuredTable> tables) {
  const TableSelection& selection = judged.table->selection;
  std::vector<std::string> parts = {selection.scale,
                                    judged.contrast.first_backbone};
  if (judged.Pixels() > 0)
    parts.push_back(absl::StrCat(judged.Pixels(), " px"));
  parts.push_back(absl::StrCat(judged.contrast.effect->seeds, " seeds"));
  const std::string& benchmark = judged.table->definition.benchmark();
  const bool other_data =
      std::ranges::any_of(tables, [&](const MeasuredTable& other) {
        return !other.demo &&
               other.selection.experiment == selection.experiment &&
               other.selection.data_fingerprints != selection.data_fingerprints;
      });
  if (other_data || benchmark.empty() ||
      !judged.run.dataset.starts_with(benchmark))
    parts.push_back(judged.run.dataset);
  parts.push_back(selection.variant);
  std::erase(parts, "");
  return absl::StrJoin(parts, ", ");
}

Sheet GainsSheet(std::span<const Judged> all) {
  constexpr size_t kMostLines = 60;
  Points points;
  std::vector<std::string> tics;
  for (size_t i = 0; i < all.size() && tics.size() < kMostLines; ++i) {
    const Contrast& c = all[i].contrast;
    if (c.metric != "accuracy" || c.relative) continue;
    points.push_back({1.0 * tics.size(), c.effect->mean,
                      c.effect->HalfWidth(all[i].finding.level),
                      c.published.value_or(NAN)});
    const std::string name = absl::StrCat(
        i + 1, ". ", c.first, " over ", c.second, ", ", all[i].finding.column,
        VariantSuffix(all[i].table->selection));
    tics.push_back(absl::StrCat(
        Quoted(absl::StrReplaceAll(name, {{"%", "%%"}})), " ", tics.size()));
  }
  if (points.empty()) return {};
  return {.title = "Our gains and the published ones",
          .panels = {DataBlock("gains", points) +
                     absl::StrFormat(kGainsPlot, absl::StrJoin(tics, ", "),
                                     tics.size() - 1)},
          .panel_width = 9,
          .panel_height = 1.2 + 0.25 * tics.size()};
}

}  // namespace

Overview OverviewOf(std::span<const MeasuredTable> tables) {
  std::vector<Judged> all;
  // Whether an experiment's claim has a verdict in a column, in any table.
  std::map<std::array<std::string, 3>, bool> decided;
  for (size_t i = 0; i < tables.size(); ++i) {
    if (tables[i].demo) continue;
    for (const Finding& finding : JudgeClaims(tables[i])) {
      if (finding.control) continue;
      decided[{tables[i].selection.experiment, finding.claim,
               finding.column}] |= finding.p.has_value();
      if (!finding.p) continue;
      const Contrast& contrast = Deciding(finding);
      Judged judged{&tables[i], i, finding, contrast,
                    EvaluationOf(tables[i], contrast.first, finding.column)};
      if (!all.empty() && Continues(all.back(), judged)) {
        const Judged& before = all.back();
        judged.alike =
            before.alike.empty() ? before.finding.column : before.alike;
        all.pop_back();
      }
      all.push_back(std::move(judged));
    }
  }
  if (all.empty()) return {};
  const auto waiting = std::ranges::count_if(
      decided, [](const auto& claim) { return !claim.second; });
  std::ranges::stable_sort(all, std::greater(), &Judged::Pixels);

  Tabular claims{.header = {{"Claim"},
                            {"Published gain"},
                            {"Our gain"},
                            {"Verdict"},
                            {"Scale"}},
                 .sections = {{}},
                 .of_words = true};
  for (const Judged& judged : all) {
    const Contrast& c = judged.contrast;
    const char* unit = c.relative ? "%" : "";
    std::vector<Line>& lines = claims.sections[0].lines;
    lines.push_back(
        {{absl::StrCat(lines.size() + 1, ". ", ClaimText(judged)), Mark::kPlain,
          TableAnchor(judged.place)},
         {c.published ? absl::StrFormat("%+.2f%s", *c.published, unit) : "-",
          Mark::kPublished},
         {absl::StrFormat("%+.2f%s ± %.2f", c.effect->mean, unit,
                          c.effect->HalfWidth(judged.finding.level)),
          Mark::kMeasured},
         {VerdictText(judged), MarkOf(judged.finding.verdict)},
         {ScaleText(judged, tables)}});
  }
  Items papers;
  for (const auto& [name, about] : kPapers) {
    if (std::ranges::count(all, name, &Judged::Paper) > 0)
      papers.items.push_back(absl::StrCat(name, " is ", about));
  }
  Document document = {Heading{2, "The claims"}};
  if (!papers.items.empty()) document.emplace_back(papers);
  Append(
      {claims,
       Say("A gain is a difference in points, on the same episodes. Its "
           "interval covers training seeds and episodes, at 95% or more, as "
           "Holm's correction asks. Supported and contradicted mean that it "
           "lies wholly on one side. Published gain excluded means neither, "
           "but that it ends below the paper's figure. A claim of several "
           "comparisons needs more room for that, and shows the one that "
           "decides. A verdict holds for its scale alone: a published gain is "
           "taken as exact, and may be for a far larger network.",
           waiting == 0 ? ""
                        : absl::StrCat(" Another ", waiting,
                                       " of these tables' claims, counted "
                                       "by column, have no verdict yet."))},
      document);
  return {document, claims, GainsSheet(all)};
}

}  // namespace fsl
