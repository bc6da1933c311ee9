#include "fsl/report/report.h"

#include "fsl/base/status.h"
#include "fsl/report/latex.h"
#include "fsl/report/markdown.h"
#include "fsl/report/overview.h"
#include "fsl/report/page.h"
#include "fsl/report/query_text.h"
#include "fsl/report/table_document.h"
#include "fsl/report/table_rows.h"

namespace fsl {

absl::StatusOr<std::vector<MeasuredTable>> MeasureTables(
    const Tracker& tracker, const ReportRequest& request) {
  std::vector<std::string> experiments = request.experiments;
  if (experiments.empty()) {
    FSL_ASSIGN_OR_RETURN(experiments, tracker.Experiments());
  }
  std::vector<MeasuredTable> tables;
  for (const std::string& experiment : experiments) {
    FSL_ASSIGN_OR_RETURN(const auto selections,
                         StoredSelections(tracker, experiment));
    for (TableSelection selection : selections) {
      if (!request.scale.empty() && selection.scale != request.scale) continue;
      selection.only = request.only;
      FSL_ASSIGN_OR_RETURN(MeasuredTable table,
                           MeasureTable(tracker, selection));
      if (ChosenRows(table).ok()) tables.push_back(std::move(table));
    }
  }
  if (!tables.empty()) return tables;
  return absl::NotFoundError(
      absl::StrCat(tracker.path().string(), ": no cell to report; ",
                   request.scale.empty() && request.only.empty()
                       ? "run an experiment, or merge its jobs"
                       : "leave out --scale and --only to see them all"));
}

absl::StatusOr<std::string> Report(const Tracker& tracker,
                                   const ReportRequest& request) {
  using enum ReportFormat;
  FSL_ASSIGN_OR_RETURN(const auto tables, MeasureTables(tracker, request));
  if (request.format == kHtml)
    return HtmlPage(tracker, tables, request.gnuplot);
  if (request.format == kClaimsCsv) return QueryCsv(ClaimRows(tables));
  if (request.format == kCsv) {
    FSL_ASSIGN_OR_RETURN(const QueryResult rows, CellRows(tables));
    return QueryCsv(rows);
  }
  if (request.format == kLatexTables) {
    std::string text;
    for (const MeasuredTable& table : tables)
      text += LatexTable(*ChosenRows(table));
    return text;
  }
  Document all;
  for (const MeasuredTable& table : tables) {
    FSL_ASSIGN_OR_RETURN(const Document document, TableDocument(table));
    Append(document, all);
  }
  if (request.format == kLatex) return Latex(all);
  const Overview overview = OverviewOf(tables);
  std::string opening = Markdown(overview.document);
  if (!overview.figure.panels.empty() && !request.figure_file.empty())
    absl::StrAppend(&opening, "\n![", overview.figure.title, "](",
                    request.figure_file, ")\n");
  return absl::StrCat(opening, opening.empty() ? "" : "\n", Markdown(all));
}

}  // namespace fsl
