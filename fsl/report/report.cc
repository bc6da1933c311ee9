#include "fsl/report/report.h"

#include "fsl/base/status.h"
#include "fsl/report/latex.h"
#include "fsl/report/markdown.h"
#include "fsl/report/page.h"
#include "fsl/report/query_text.h"
#include "fsl/report/table_document.h"
#include "fsl/report/table_rows.h"

namespace fsl {
namespace {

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

}  // namespace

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
  return request.format == kLatex ? Latex(all) : Markdown(all);
}

}  // namespace fsl
