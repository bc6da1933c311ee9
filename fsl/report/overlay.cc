#include "fsl/report/overlay.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "fsl/analysis/lineage.h"
#include "fsl/base/status.h"
#include "fsl/report/run_list.h"

namespace fsl {
namespace {

constexpr int kOverlaidPoints = 200;

struct Trace {
  std::string recipe, label;
  RunSettings settings;
  std::set<std::string> runs;
};

std::string RecipeAndStart(const Lineage& lineage) {
  return Recipe(lineage) + lineage.back().parent_weights;
}

absl::Status AddToTraces(const Tracker& tracker, const std::string& given,
                         bool all_seeds, std::vector<Trace>& traces) {
  FSL_ASSIGN_OR_RETURN(Lineage lineage, ResolveLineage(tracker, given));
  FSL_ASSIGN_OR_RETURN(const auto labels, tracker.LabelsOf(lineage.back().id));
  if (lineage.size() > 1 && lineage.back().stage == Stage::kEval)
    lineage.pop_back();
  const std::string recipe = RecipeAndStart(lineage);
  auto trace = std::ranges::find(traces, recipe, &Trace::recipe);
  if (trace == traces.end()) {
    trace = traces.insert(
        trace,
        {recipe, labels.name.empty() ? lineage.back().summary : labels.name});
    for (const RunRecord& run : lineage)
      AddSettings(run.config, trace->settings);
  }
  trace->runs.insert(lineage.back().id);
  if (!all_seeds) return absl::OkStatus();
  FSL_ASSIGN_OR_RETURN(const auto others, tracker.RunsLike(lineage.back()));
  for (const RunRecord& other : others) {
    if (other.summary != lineage.back().summary) continue;
    FSL_ASSIGN_OR_RETURN(const Lineage its, tracker.ReadLineage(other));
    if (RecipeAndStart(its) == recipe) trace->runs.insert(other.id);
  }
  return absl::OkStatus();
}

void CompleteLabels(std::vector<Trace>& traces) {
  std::map<std::string, std::vector<Trace*>> alike;
  for (Trace& trace : traces) alike[trace.label].push_back(&trace);
  for (const auto& [label, same] : alike) {
    std::vector<const RunSettings*> settings;
    for (const Trace* trace : same) settings.push_back(&trace->settings);
    for (size_t i = 0; const std::string& own : TellApart(settings)) {
      Trace& trace = *same[i++];
      absl::StrAppend(&trace.label, own.empty() ? "" : "; ", own,
                      trace.runs.size() > 1
                          ? absl::StrCat(" (", trace.runs.size(), " seeds)")
                          : "");
    }
  }
}

// The step, and the mean, lowest and highest value there.
absl::StatusOr<Points> Band(const Tracker& tracker, const Trace& trace,
                            const std::string& metric) {
  std::map<int64_t, std::vector<double>> values;
  for (const std::string& run : trace.runs) {
    FSL_ASSIGN_OR_RETURN(const auto curve,
                         tracker.Sketch(run, metric, kOverlaidPoints));
    for (const StepMetric& point : curve) {
      if (std::isfinite(point.value)) values[point.step].push_back(point.value);
    }
  }
  Points points;
  for (const auto& [step, all] : values) {
    points.push_back({static_cast<double>(step),
                      std::reduce(all.begin(), all.end()) / all.size(),
                      std::ranges::min(all), std::ranges::max(all)});
  }
  return points;
}

// Empty if no run has the metric.
absl::StatusOr<std::string> OverlayPanel(const Tracker& tracker,
                                         const std::vector<Trace>& traces,
                                         const std::string& metric) {
  std::string data;
  std::vector<std::string> clauses;
  for (size_t i = 0; i < traces.size(); ++i) {
    FSL_ASSIGN_OR_RETURN(const Points points, Band(tracker, traces[i], metric));
    if (points.empty()) continue;
    data += DataBlock(absl::StrCat("data", i), points);
    clauses.push_back(absl::StrFormat(
        "$data%d using 1:3:4 with filledcurves linecolor %d notitle, $data%d "
        "using 1:2 with %s linetype %d linewidth 2 dashtype %d title %s",
        i, i + 1, i, points.size() > 30 ? "lines" : "linespoints", i + 1,
        i / 6 + 1, Quoted(traces[i].label)));
  }
  if (clauses.empty()) return "";
  return absl::StrCat(data, "set ylabel ", Quoted(metric), R"(
set xlabel 'step'; set tics nomirror; set border 3; set xrange [0:*]
set key below vertical maxcols 1 Left reverse height 1 font ',9'
set style fill transparent solid 0.2 noborder
plot )",
                      absl::StrJoin(clauses, ", "));
}

}  // namespace

absl::StatusOr<Sheet> OverlayCurves(const Tracker& tracker,
                                    std::span<const std::string> runs,
                                    std::span<const std::string> metrics,
                                    bool all_seeds) {
  std::vector<Trace> traces;
  for (const std::string& run : runs)
    FSL_RETURN_IF_ERROR(AddToTraces(tracker, run, all_seeds, traces));
  CompleteLabels(traces);
  std::set<std::string> known;
  for (const Trace& trace : traces) {
    FSL_ASSIGN_OR_RETURN(const auto points,
                         tracker.StepMetrics(*trace.runs.begin()));
    for (const StepMetric& point : points) known.insert(point.name);
  }
  if (known.empty())
    return InputError("these runs have no curves. Name one that trained.");
  std::vector<std::string> shown(metrics.begin(), metrics.end());
  if (shown.empty() && known.contains("loss/total"))
    shown = {"loss/total", "val/accuracy"};
  if (shown.empty()) shown = {known.begin(), known.end()};
  Sheet sheet{
      .title = "Learning curves",
      .caption = "A line is the mean over seeds, and its band their range.",
      .panel_width = 8,
      .panel_height = 3 + 0.2 * traces.size()};
  for (const std::string& metric : shown) {
    FSL_ASSIGN_OR_RETURN(const std::string panel,
                         OverlayPanel(tracker, traces, metric));
    if (!panel.empty()) sheet.panels.push_back(panel);
    if (panel.empty() && !metrics.empty())
      return InputError("these runs have no curve \"", metric, "\". They have ",
                        absl::StrJoin(known, ", "), ".");
  }
  if (!sheet.panels.empty()) return sheet;
  return InputError("these runs have no finite values to draw.");
}

}  // namespace fsl
