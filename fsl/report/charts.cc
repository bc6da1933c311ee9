// Panels of measured figures with their intervals.

#include <map>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "fsl/base/status.h"
#include "fsl/report/panels.h"

namespace fsl {
namespace {

constexpr double kStepsInEpoch = 100;
constexpr int kBins = 5;

// One panel's data and `plot` clauses.
class Chart {
 public:
  // `style` may use the columns of `points`.
  void Add(const Points& points, const std::string& style, int colour,
           const std::string& title = "") {
    if (points.empty()) return;
    const std::string name = absl::StrCat("data", clauses_.size());
    data_ += DataBlock(name, points);
    clauses_.push_back(absl::StrFormat("$%s %s linetype %d title %s", name,
                                       style, colour + 1, Quoted(title)));
  }

  void AddTo(Sheet& sheet, const std::string& title, const std::string& x_label,
             const std::string& y_label,
             const std::string& settings = "") const {
    if (clauses_.empty()) return;
    sheet.panels.push_back(absl::StrFormat(
        "%sset title %s\nset xlabel %s\nset ylabel %s\nset "
        "grid linecolor 'gray80'\nset border 3\n"
        "set tics nomirror\nset offsets graph 0.04, graph "
        "0.04, graph 0.04, graph 0.04\n"
        "set key below height 1 Left reverse maxcolumns 2\n%splot %s",
        data_, Quoted(title), Quoted(x_label), Quoted(y_label), settings,
        absl::StrJoin(clauses_, ", ")));
  }

 private:
  std::string data_;
  std::vector<std::string> clauses_;
};

constexpr char kLine[] =
    "using 1:2:3 with yerrorlines linewidth 1.5 pointsize 0.6";

const Measurement* Find(const Shown& shown, const std::string& metric) {
  const auto found = shown.cell.metrics.find(metric);
  return found == shown.cell.metrics.end() ? nullptr : &found->second;
}

// For each of a few equal parts of `dots`, by x: x, y and y's interval.
Points BinnedMeans(Points dots) {
  std::ranges::sort(dots);
  Points means;
  const size_t bins = std::min<size_t>(kBins, dots.size());
  for (size_t bin = 0; bin < bins; ++bin) {
    std::vector<double> x, y;
    for (size_t i = bin * dots.size() / bins;
         i < (bin + 1) * dots.size() / bins; ++i) {
      x.push_back(dots[i][0]);
      y.push_back(dots[i][1]);
    }
    const Estimate estimate = MeanWithInterval(y);
    means.push_back({MeanWithInterval(x).mean, estimate.mean, estimate.ci95});
  }
  return means;
}

}  // namespace

absl::Status AddByColumn(const Figure::Panel& panel,
                         std::span<const Shown> cells, Sheet& sheet) {
  std::map<std::pair<int, std::string>, Points> lines;
  for (const Shown& shown : cells) {
    if (const Measurement* m = Find(shown, panel.metric())) {
      lines[{shown.row_number, shown.row}].push_back(
          {shown.column.x(), m->estimate.mean, m->estimate.ci95});
    }
  }
  Chart chart;
  int colour = 0;
  for (const auto& [row, points] : lines)
    chart.Add(points, kLine, colour++, row.second);
  chart.AddTo(sheet, panel.title(), panel.x_label(), panel.label());
  sheet.caption = "Bars: 95% intervals over episodes.";
  return absl::OkStatus();
}

absl::Status AddByRow(const Figure::Panel& panel, std::span<const Shown> cells,
                      Sheet& sheet) {
  Chart chart;
  std::vector<std::string> tics;
  for (const Shown& shown : cells) {
    const Measurement* m = Find(shown, panel.metric());
    if (m == nullptr) continue;
    chart.Add({{m->estimate.mean, static_cast<double>(tics.size()),
                m->estimate.ci95}},
              "using 1:2:3 with xerrorbars linewidth 1.5 pointsize 0.7",
              shown.row_number);
    // A tic's label is also a format.
    tics.push_back(
        absl::StrCat(Quoted(absl::StrReplaceAll(shown.row, {{"%", "%%"}})), " ",
                     tics.size()));
  }
  chart.AddTo(sheet, panel.title(), panel.label(), "",
              absl::StrFormat("unset key\nset offsets graph 0.04, graph 0.04, "
                              "0, 0\nset ytics (%s)\nset yrange [%d.5:-0.5]\n",
                              absl::StrJoin(tics, ", "), std::ssize(tics) - 1));
  sheet.panel_height = std::max(2.4, 1 + 0.25 * tics.size());
  sheet.caption = "Bars: 95% intervals over episodes.";
  return absl::OkStatus();
}

absl::Status AddByTask(const Figure::Panel& panel, std::span<const Shown> cells,
                       Sheet& sheet) {
  Chart chart;
  int colour = 0;
  for (const Shown& shown : cells) {
    const Measurement *x = Find(shown, panel.x_metric()),
                      *y = Find(shown, panel.metric());
    if (x == nullptr || y == nullptr) continue;
    Points dots;
    for (size_t i = 0; i < x->by_episode.size(); ++i)
      dots.push_back({x->by_episode[i], y->by_episode[i]});
    chart.Add(dots, "using 1:2 with points pointtype 6 pointsize 0.3", colour);
    chart.Add(BinnedMeans(dots), kLine, colour++,
              shown.row + ", " + shown.column.label());
  }
  chart.AddTo(sheet, panel.title(), panel.x_label(), panel.label());
  sheet.caption = "Dots: tasks. Lines: means by fifths, with 95% intervals.";
  return absl::OkStatus();
}

absl::Status AddByEpoch(const Tracker& tracker, const Figure::Panel& panel,
                        std::span<const Shown> cells, Sheet& sheet) {
  Chart chart;
  for (const Shown& shown : cells) {
    FSL_ASSIGN_OR_RETURN(const auto logged,
                         tracker.StepMetrics(shown.run().train_id));
    std::map<int64_t, double> intervals;
    for (const StepMetric& point : logged) {
      if (point.name == panel.metric() + "/ci95")
        intervals[point.step] = point.value;
    }
    Points curve;
    for (const StepMetric& point : logged) {
      if (point.name == panel.metric())
        curve.push_back(
            {point.step / kStepsInEpoch, point.value, intervals[point.step]});
    }
    chart.Add(curve,
              "using 1:($2-$3):($2+$3) with filledcurves fillstyle transparent "
              "solid 0.15 noborder",
              shown.row_number);
    chart.Add(curve, "using 1:2 with linespoints linewidth 1.5 pointsize 0.4",
              shown.row_number, shown.row);
  }
  chart.AddTo(sheet, panel.title(), "Epoch (100 steps)", panel.label());
  sheet.caption = "Bands: 95% intervals over pairs.";
  return absl::OkStatus();
}

}  // namespace fsl
