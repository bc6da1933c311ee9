// Panels of the arrays that fsl/eval/visualizations.h describes.

#include "absl/strings/str_format.h"
#include "fsl/base/status.h"
#include "fsl/report/panels.h"

namespace fsl {
namespace {

// The pictures side by side, with white between: x, y, red, green, blue and
// heat, which is negative where there is none to show.
Points Strip(const Array& pixels, const Array* heat) {
  const int64_t count = pixels.shape[0], side = pixels.shape[1],
                pitch = side + side / 16;
  Points points;
  for (int64_t y = 0; y < side; ++y) {
    for (int64_t x = 0; x < count * pitch; ++x) {
      std::vector<double> point = {
          1.0 * x / pitch, -1.0 * y / pitch, 255, 255, 255, -1};
      if (x % pitch < side) {
        const int64_t at = (x / pitch * side + y) * side + x % pitch;
        std::copy_n(&pixels.values[3 * at], 3, &point[2]);
        if (heat != nullptr) point[5] = heat->values[at];
      }
      points.push_back(point);
    }
  }
  return points;
}

std::string StripPanel(const std::string& title, const Points& strip,
                       const std::string& labels) {
  return absl::StrCat(DataBlock("strip", strip), labels, "set title ",
                      Quoted(title), R"( offset 0,-0.7
unset border; unset key; unset xtics; unset ytics; set autoscale fix; set size ratio -1
set bmargin 1.3; set tmargin 1.5; set lmargin 1; set rmargin 1
set palette rgbformulae 33,13,10; set cbrange [0:255]
over(value, heat, shift) = heat < 0 ? value : (value + ((palette(heat) >> shift) & 255)) / 2
plot $strip using 1:2:(over($3, $6, 16)):(over($4, $6, 8)):(over($5, $6, 0)) with rgbimage)");
}

}  // namespace

absl::Status AddGradCam(const Tracker& tracker, std::span<const Shown> cells,
                        Sheet& sheet) {
  std::vector<double> last_queries;
  for (const Shown& shown : cells) {
    FSL_ASSIGN_OR_RETURN(Arrays arrays, tracker.RunArrays(shown.run().eval_id));
    if (!arrays.contains("grad_cam/heat")) continue;
    const Array& pixels = arrays["grad_cam/pixels"];
    if (std::exchange(last_queries, pixels.values) != pixels.values) {
      sheet.panels.push_back(StripPanel("Queries", Strip(pixels, nullptr), ""));
    }
    std::string labels;
    double middle = 0.47;
    for (const double correct : arrays["grad_cam/correct"].values) {
      absl::StrAppendFormat(
          &labels, "set label '%s' at first %f, graph 0 offset 0,-0.6 center\n",
          correct > 0 ? "right" : "wrong", middle++);
    }
    sheet.panels.push_back(
        StripPanel(shown.row, Strip(pixels, &arrays["grad_cam/heat"]), labels));
    sheet.panel_width = pixels.shape[0];
  }
  sheet.across = 1;
  sheet.panel_height = 1.45;
  sheet.caption =
      "Red: most support for the true class; blue: least. Below: the "
      "prediction.";
  return absl::OkStatus();
}

absl::Status AddTsne(const Tracker& tracker, std::span<const Shown> cells,
                     Sheet& sheet) {
  for (const Shown& shown : cells) {
    FSL_ASSIGN_OR_RETURN(const Arrays arrays,
                         tracker.RunArrays(shown.run().eval_id));
    if (!arrays.contains("tsne/points")) continue;
    const Array& all = arrays.at("tsne/points");
    auto next = all.values.begin();
    for (int64_t episode = 0; episode < all.shape[0]; ++episode) {
      Points points;
      for (int64_t i = 0; i < all.shape[1]; ++i, next += 4)
        points.emplace_back(next, next + 4);
      sheet.panels.push_back(absl::StrCat(
          DataBlock("points", points), "set title ",
          Quoted(absl::StrCat(shown.row, ", episode ", episode)), R"(
unset key; unset tics; set xlabel 't-SNE 1'; set ylabel 't-SNE 2'
set offsets graph 0.05, graph 0.05, graph 0.05, graph 0.05
plot $points using 1:($4 > 0 ? NaN : $2):($3 + 1) with points pointtype 7 pointsize 0.4 linecolor variable, \
  $points using 1:($4 > 0 ? $2 : NaN):($3 + 1) with points pointtype 5 pointsize 0.7 linecolor variable, \
  $points using 1:($4 > 0 ? $2 : NaN) with points pointtype 4 pointsize 0.7 linecolor 'black')"));
    }
    sheet.across = all.shape[0];
  }
  sheet.panel_width = sheet.panel_height = 2.5;
  sheet.caption = "Colours: classes. Squares: supports. Dots: queries.";
  return absl::OkStatus();
}

}  // namespace fsl
