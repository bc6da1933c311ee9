// Sheets of panels, drawn by gnuplot.

#ifndef FSL_REPORT_GNUPLOT_H_
#define FSL_REPORT_GNUPLOT_H_

#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace fsl {

// A string literal of gnuplot's that shows `text` on one line, and does nothing
// else.
std::string Quoted(std::string_view text);

// Defines the data block $NAME.
using Points = std::vector<std::vector<double>>;
std::string DataBlock(std::string_view name, const Points& points);

struct Sheet {
  std::string title, caption;
  // Each is commands that end in one `plot`. Settings do not carry over.
  std::vector<std::string> panels;
  int across = 1;
  double panel_width = 5, panel_height = 3.4;  // in inches
};

absl::StatusOr<std::string> SheetSvg(const std::filesystem::path& gnuplot,
                                     const Sheet& sheet);

// Writes `file`, whose extension is .svg, .png or .pdf.
absl::Status DrawSheet(const std::filesystem::path& gnuplot, const Sheet& sheet,
                       const std::filesystem::path& file);

}  // namespace fsl

#endif  // FSL_REPORT_GNUPLOT_H_
