// Learning curves.

#include <set>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "fsl/base/cell_label.h"
#include "fsl/base/status.h"
#include "fsl/report/figures.h"

namespace fsl {
namespace {

constexpr int kPoints = 100;

// With a line in one colour for each run. Empty if none took a step.
absl::StatusOr<std::string> Panel(const Tracker& tracker,
                                  const std::string& title,
                                  const std::vector<std::string>& runs) {
  constexpr std::pair<const char*, const char*> kCurves[] = {
      {"loss/total", "with lines"},
      {"val/accuracy",
       "axes x1y2 with linespoints dashtype 3 pointtype 7 pointsize 0.5"}};
  std::string data;
  std::vector<std::string> clauses;
  for (size_t i = 0; i < runs.size(); ++i) {
    for (const auto& [metric, style] : kCurves) {
      FSL_ASSIGN_OR_RETURN(const auto curve,
                           tracker.Sketch(runs[i], metric, kPoints));
      if (curve.empty()) continue;
      Points points;
      for (const StepMetric& point : curve)
        points.push_back({static_cast<double>(point.step), point.value});
      const std::string name = absl::StrCat("data", clauses.size());
      data += DataBlock(name, points);
      clauses.push_back(
          absl::StrFormat("$%s %s linecolor %d", name, style, i + 1));
    }
  }
  if (clauses.empty()) return "";
  return absl::StrCat(data, "set title ", Quoted(title), R"( font ',10'
unset key; set tics nomirror font ',8'; set border 11
set xrange [0:*]; set yrange [*<0:*]; set y2range [0:100]; set y2tics 25 font ',8'
plot )",
                      absl::StrJoin(clauses, ", "));
}

}  // namespace

absl::StatusOr<Sheet> CurvesSheet(const Tracker& tracker,
                                  const MeasuredTable& table) {
  Sheet sheet{.title = absl::StrCat("Learning curves at ",
                                    table.selection.scale, " scale"),
              .caption =
                  "By step, with a colour for each seed. Lines: loss (left). "
                  "Dots: validation accuracy in percent (right).",
              .across = 3,
              .panel_width = 3.8,
              .panel_height = 2.2};
  std::set<std::vector<std::string>> drawn;
  for (const auto id : {&CellRecord::pretrain_id, &CellRecord::train_id,
                        &CellRecord::eval_id}) {
    for (const MeasuredRow& row : table.rows) {
      for (int i = 0; i < table.definition.column_size(); ++i) {
        std::vector<std::string> runs;
        for (const auto list :
             {&MeasuredCell::done, &MeasuredCell::unfinished}) {
          for (const CellRecord& record : row.cells[i].*list) {
            if (std::ranges::count(runs, record.*id) == 0)
              runs.push_back(record.*id);
          }
        }
        if (!drawn.insert(runs).second) continue;
        const std::string label = row.LabelAsRun();
        FSL_ASSIGN_OR_RETURN(
            const std::string panel,
            Panel(tracker,
                  id == &CellRecord::pretrain_id
                      ? "Pre-training, first used by " + label
                      : CellLabel(label, table.definition.column(i).label()),
                  runs));
        if (!panel.empty()) sheet.panels.push_back(panel);
      }
    }
  }
  return sheet;
}

}  // namespace fsl
