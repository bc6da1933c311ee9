#include "fsl/report/gnuplot.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "fsl/base/files.h"
#include "fsl/base/process.h"
#include "fsl/base/status.h"
#include "fsl/report/markdown.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

constexpr double kHeaderInches = 0.53;  // without the caption
constexpr double kLineInches = 0.17;

// Okabe and Ito's colours, which stay apart under colour blindness.
constexpr char kStyle[] = R"(set encoding utf8
set linetype 1 lc rgb '#0072b2' pt 7
set linetype 2 lc rgb '#d55e00' pt 5
set linetype 3 lc rgb '#009e73' pt 9
set linetype 4 lc rgb '#cc79a7' pt 13
set linetype 5 lc rgb '#e69f00' pt 11
set linetype 6 lc rgb '#56b4e9' pt 15
set linetype cycle 6
)";

std::string Script(const Sheet& sheet, const fs::path& format) {
  const int count = std::ssize(sheet.panels);
  const int across = std::clamp(sheet.across, 1, count),
            down = (count + across - 1) / across;
  const double width = std::max(across * sheet.panel_width, 8.0);
  const std::vector<std::string> caption =
      absl::StrSplit(Wrap(sheet.caption), '\n', absl::SkipEmpty());
  const double height =
      down * sheet.panel_height + kHeaderInches + kLineInches * caption.size();
  const double share = sheet.panel_height / height;
  std::string script =
      format == ".svg" ? absl::StrFormat(
                             "set terminal svg size %.0f,%.0f standalone font "
                             "'sans,11' background 'white'",
                             96 * width, 96 * height)
      : format == ".png"
          ? absl::StrFormat(
                "set terminal pngcairo size %.0f,%.0f font 'sans,11' fontscale "
                "1.5 linewidth 1.5",
                160 * width, 160 * height)
          : absl::StrFormat("set terminal pdfcairo size %f,%f font 'sans,11'",
                            width, height);
  absl::StrAppend(&script, " noenhanced\n", kStyle, "set multiplot\n");
  absl::StrAppendFormat(&script,
                        "set label %s at screen 0.5,%f center font ',14'\n",
                        Quoted(sheet.title), 1 - 0.22 / height);
  for (size_t i = 0; i < caption.size(); ++i) {
    absl::StrAppendFormat(
        &script, "set label %s at screen 0.5,%f center font ',10'\n",
        Quoted(caption[i]), 1 - (0.48 + kLineInches * i) / height);
  }
  for (int i = 0; i < count; ++i) {
    const int line = i / across;
    absl::StrAppendFormat(
        &script, "set origin %f,%f\nset size %f,%f\n%s\nreset\n",
        1.0 * (i % across) / across, (down - 1 - line) * share, 1.0 / across,
        share, sheet.panels[i]);
  }
  return script + "unset multiplot\n";
}

// With neither the user's settings nor their environment.
absl::StatusOr<std::string> Run(const fs::path& gnuplot,
                                const std::string& script) {
  std::string locale = "LC_ALL=C.UTF-8";
  const std::array<char*, 2> environment = {locale.data()};
  return RunProcess({gnuplot.string(), "--default-settings", "/dev/stdin"},
                    script, environment.data());
}

}  // namespace

std::string Quoted(std::string_view text) {
  // Between single quotes, gnuplot runs no command and reads no escape.
  std::string quoted = "'";
  for (const char c : text) {
    quoted +=
        c == '\'' ? "''" : std::string(1, absl::ascii_iscntrl(c) ? ' ' : c);
  }
  return quoted + "'";
}

std::string DataBlock(std::string_view name, const Points& points) {
  std::string block = absl::StrCat("$", name, " << END\n");
  for (const std::vector<double>& point : points)
    absl::StrAppend(&block, absl::StrJoin(point, " "), "\n");
  return block + "END\n";
}

absl::StatusOr<std::string> SheetSvg(const fs::path& gnuplot,
                                     const Sheet& sheet) {
  return Run(gnuplot, Script(sheet, ".svg"));
}

absl::Status DrawSheet(const fs::path& gnuplot, const Sheet& sheet,
                       const fs::path& file) {
  const std::string script = Script(sheet, file.extension());
  if (const auto picture = Run(gnuplot, script); picture.ok())
    return WriteFileAtomically(file, {*picture});
  const std::string kept = file.string() + ".gnuplot";
  FSL_RETURN_IF_ERROR(WriteFileAtomically(kept, {script}));
  return absl::InternalError(
      absl::StrCat(gnuplot.string(), " could not draw ", file.string(),
                   ". The results are stored, and the script is ", kept, "."));
}

}  // namespace fsl
