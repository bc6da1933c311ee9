#include "fsl/report/page.h"

#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "fsl/base/status.h"
#include "fsl/report/cell_document.h"
#include "fsl/report/figures.h"
#include "fsl/report/html.h"
#include "fsl/report/overview.h"
#include "fsl/report/table_document.h"
#include "fsl/report/table_figures.h"
#include "fsl/report/table_notes.h"

namespace fsl {
namespace {

// A cell's details are an <aside> that shows while the address names it.
constexpr char kTop[] = R"(<!DOCTYPE html>
<html lang=en>
<meta charset=utf-8>
<meta name=viewport content="width=device-width, initial-scale=1">
<meta http-equiv=Content-Security-Policy
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>fsl report</title>
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1b1b1b; background: #fff;
       max-width: 76rem; margin: 0 auto; padding: 1rem 1.5rem 4rem }
p, li { max-width: 54rem; overflow-wrap: break-word }
section { border-top: 2px solid #1b1b1b; margin-top: 2.5rem }
nav ul { columns: 2 22rem }
img { max-width: 100% }
pre { overflow-wrap: anywhere; background: #f4f4f4; padding: .6rem; white-space: pre-wrap }
summary { cursor: pointer; font-weight: 600 }
.scroll { overflow-x: auto; margin-bottom: 1rem }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .15rem .7rem; text-align: right }
td { white-space: nowrap }
th:first-child, td:first-child, .words :is(th, td) { text-align: left; white-space: normal }
.words td { padding: .35rem .7rem; border-top: 1px solid #ddd }
.words :is(.measured, .published) { white-space: nowrap; text-align: right }
tbody { border-block: 1px solid #999 }
tbody th { background: #f4f4f4 }
td a { color: inherit }
.detail { font-size: 90% }
.detail td:first-child { padding-left: 1.5rem }
.key span { padding: .1rem .4rem; white-space: nowrap }
.measured { font-weight: 600; background: #e6f0fa }
.demo { color: #7a4200;
        background: repeating-linear-gradient(135deg, #fff3dc 0 6px, #fff 6px 9px) }
.imported { color: #5b2a86; background: #f1e8f8 }
.published, .quoted { color: #595959; font-style: italic }
.missing { color: #595959; background: #eee }
.failed, .contradicted { color: #fff; background: #b3261e; font-weight: 600 }
.supported { color: #fff; background: #1b6e3c; font-weight: 600 }
.excluded { background: #f7b977; font-weight: 600 }
.inconclusive { background: #f6e27f; font-weight: 600 }
aside { display: none; position: fixed; inset: 0 0 0 auto; overflow: auto;
        width: min(52rem, 92vw); padding: 1rem 1.5rem; background: #fff;
        box-sizing: border-box; box-shadow: 0 0 2rem #0008 }
aside:target { display: block }
aside td { white-space: normal; text-align: left }
aside th { text-align: left }
aside > a { float: right }
@media (max-width: 50rem) {
  body { padding: .5rem }
  table { font-size: 75% }
  th, td { padding: .15rem .2rem; white-space: normal }
  thead th { font-size: 90%; font-weight: 400 }
  td:first-child, th:first-child { overflow-wrap: anywhere; min-width: 5rem }
  .detail td:first-child { padding-left: .4rem }
  .words { font-size: inherit }
  .words thead { display: none }
  .words tr { display: block; padding: .5rem 0; border-top: 1px solid #999 }
  .words td, .words :is(.measured, .published) {
    display: block; border: 0; padding: .1rem .3rem; text-align: left }
  .words td + td::before { content: attr(title) ": "; font-weight: 400 }
}
</style>
<h1>fsl report</h1>
)";
constexpr char kKey[] =
    R"(<p class=key><span class=measured>measured by fsl</span>
<span class=demo>demo, not the experiment</span>
<span class=imported>imported from another program</span>
<span class=published>published by the paper</span>
<span class=quoted>quoted, never run</span>
<span class=failed>failed</span>
<span class=missing>missing or not run</span></p>
<p>An underlined cell leads to its runs, commit, config and rerun command.</p>
)";

// As an image, it can neither run a script nor clash with another's ids.
absl::StatusOr<std::string> Picture(const Sheet& sheet,
                                    const std::filesystem::path& gnuplot) {
  if (sheet.panels.empty()) return "";
  FSL_ASSIGN_OR_RETURN(const std::string svg, SheetSvg(gnuplot, sheet));
  return absl::StrFormat(
      "<p><img alt=\"%s\" src=\"data:image/svg+xml;base64,%s\"></p>\n",
      EscapeHtml(sheet.title + ". " + sheet.caption), absl::Base64Escape(svg));
}

absl::StatusOr<std::string> Pictures(const Tracker& tracker,
                                     const MeasuredTable& table,
                                     const std::filesystem::path& gnuplot) {
  std::string html;
  for (const Figure& figure : table.definition.figure()) {
    FSL_ASSIGN_OR_RETURN(const Sheet sheet,
                         FigureSheet(tracker, table, figure));
    FSL_ASSIGN_OR_RETURN(const std::string picture, Picture(sheet, gnuplot));
    html += picture;
  }
  FSL_ASSIGN_OR_RETURN(const Sheet sheet, CurvesSheet(tracker, table));
  FSL_ASSIGN_OR_RETURN(const std::string curves, Picture(sheet, gnuplot));
  if (curves.empty()) return html;
  return absl::StrCat(html, "<details><summary>Learning curves</summary>",
                      curves, "</details>\n");
}

absl::StatusOr<std::string> Asides(const Tracker& tracker,
                                   const MeasuredTable& table) {
  std::string html;
  for (const MeasuredRow& row : table.rows) {
    for (int i = 0; i < table.definition.column_size(); ++i) {
      const std::string anchor = CellAnchor(table, row, i);
      if (anchor.empty()) continue;
      FSL_ASSIGN_OR_RETURN(const Document details,
                           CellDocument(tracker, table, row, i));
      // Nothing has the id "closed", so the page stays where it is.
      absl::StrAppend(&html, "<aside id=", anchor,
                      "><a href=\"#closed\">Close</a>\n", Html(details),
                      "</aside>\n");
    }
  }
  return html;
}

std::string Caption(const MeasuredTable& table) {
  const TableSelection& selection = table.selection;
  std::string data;
  for (const MeasuredRow& row : table.rows) {
    for (const MeasuredCell& cell : row.cells) {
      if (data.empty() && !cell.done.empty())
        data = ", on " + cell.done[0].dataset;
    }
  }
  return absl::StrCat(selection.experiment, ": ", selection.scale, " scale",
                      data, VariantSuffix(selection));
}

}  // namespace

absl::StatusOr<std::string> HtmlPage(const Tracker& tracker,
                                     std::span<const MeasuredTable> tables,
                                     const std::filesystem::path& gnuplot) {
  std::string contents, sections;
  size_t place = 0;
  for (const MeasuredTable& whole : tables) {
    FSL_ASSIGN_OR_RETURN(const Document text, TableDocument(whole));
    FSL_ASSIGN_OR_RETURN(const MeasuredTable table, ChosenRows(whole));
    FSL_ASSIGN_OR_RETURN(const std::string pictures,
                         Pictures(tracker, table, gnuplot));
    FSL_ASSIGN_OR_RETURN(const std::string asides, Asides(tracker, table));
    const std::string anchor = TableAnchor(place++);
    absl::StrAppend(&contents, "<li><a href=\"#", anchor, "\">",
                    EscapeHtml(Caption(table)), "</a></li>\n");
    absl::StrAppend(&sections, "<section id=", anchor, ">\n", Html(text),
                    pictures, asides, "</section>\n");
  }
  const Overview overview = OverviewOf(tables);
  FSL_ASSIGN_OR_RETURN(const std::string gains,
                       Picture(overview.figure, gnuplot));
  return absl::StrCat(kTop, Html(overview.document), gains,
                      "<h2>The tables</h2>\n", kKey, "<nav><ul>\n", contents,
                      "</ul></nav>\n", sections, "</html>\n");
}

}  // namespace fsl
