#include "fsl/report/table_document.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "fsl/analysis/claims.h"
#include "fsl/base/status.h"
#include "fsl/report/findings_document.h"
#include "fsl/report/table_figures.h"
#include "fsl/report/table_notes.h"
#include "fsl/report/tuning_document.h"

namespace fsl {
namespace {

using Texts = std::vector<std::string>;

std::string TitleText(const MeasuredTable& table) {
  const std::string& title = table.definition.title();
  return title.empty() ? table.selection.experiment : title;
}

Document Figures(const MeasuredTable& table) {
  Document document = {
      Heading{2, TitleText(table) + VariantSuffix(table.selection)},
      TableFacts(table), TableFigures(table)};
  AddProblems(table, document);
  AddTransduction(table, document);
  return document;
}

// Without the runnable rows and the columns that have no record, which it
// names in `left_out`.
MeasuredTable WithoutUnrun(MeasuredTable table, Texts& left_out) {
  const auto tried = [](const MeasuredCell& cell) {
    return cell.done.size() + cell.unfinished.size() + cell.left_out.size() > 0;
  };
  const auto begun = [&](const MeasuredRow& row) {
    return std::ranges::any_of(row.cells, tried);
  };
  if (std::ranges::none_of(table.rows, begun)) return table;
  std::erase_if(table.rows, [&](const MeasuredRow& row) {
    if (!row.definition.has_layer() || begun(row)) return false;
    left_out.push_back(row.definition.label());
    return true;
  });
  const size_t rows = left_out.size();
  for (int i = table.definition.column_size() - 1; i >= 0; --i) {
    if (std::ranges::any_of(table.rows, [&](const MeasuredRow& row) {
          return tried(row.cells[i]);
        }))
      continue;
    left_out.insert(left_out.begin() + rows,
                    "the column " + table.definition.column(i).label());
    table.definition.mutable_column()->DeleteSubrange(i, 1);
    for (MeasuredRow& row : table.rows) row.cells.erase(row.cells.begin() + i);
  }
  return table;
}

Document FiguresThatRan(const MeasuredTable& table) {
  Texts left_out;
  Document document = Figures(WithoutUnrun(table, left_out));
  if (!left_out.empty())
    document.emplace_back(
        Say("Not yet run: ", absl::StrJoin(left_out, "; "), "."));
  return document;
}

Document Notes(const MeasuredTable& table) {
  Document document;
  AddOrigins(table, document);
  AddBenchmarkNotes(table, document);
  AddNote(table.definition.note(), document);
  return document;
}

}  // namespace

absl::StatusOr<Document> TableDocument(const MeasuredTable& whole) {
  FSL_ASSIGN_OR_RETURN(const MeasuredTable table, ChosenRows(whole));
  const TableSelection& selection = table.selection;
  Document document = FiguresThatRan(table);
  AddStale(whole, document);
  Append(Notes(table), document);
  Append(FindingsDocument(JudgeClaims(whole),
                          table.demo ? "demo" : selection.scale),
         document);
  Append(TrialsDocument(table), document);
  AddNote(ScaleNote(selection, table.definition), document);
  return document;
}

absl::StatusOr<Document> ClosingDocument(
    const MeasuredTable& whole, std::span<const std::filesystem::path> drawn) {
  FSL_ASSIGN_OR_RETURN(const MeasuredTable table, ChosenRows(whole));
  const TableSelection& selection = table.selection;
  const auto findings =
      table.demo ? std::vector<Finding>() : JudgeClaims(whole);
  Document document = Notes(table);
  if (!document.empty())
    document.insert(document.begin(), Heading{3, "Notes on the table below"});
  Append(TrialsDocument(table), document);
  Append(FindingsDocument(findings, selection.scale), document);
  Append(Figures(table), document);
  AddStale(whole, document);
  if (!drawn.empty()) {
    Append(
        {Say("Figures:"), Code{absl::StrJoin(drawn, "\n",
                                             [](auto* out, const auto& file) {
                                               *out += file.string();
                                             }),
                               false}},
        document);
  }
  AddNote(ScaleNote(selection, table.definition), document);
  if (const std::string tally = Tally(findings); !tally.empty()) {
    document.emplace_back(
        Say("Verdicts, in full above the table: ", tally, "."));
  } else if (!findings.empty() && selection.seeds.size() < kFewestSeeds) {
    document.emplace_back(Note{"For verdicts, run this with `--seeds=0,1,2`."});
  }
  return document;
}

absl::StatusOr<Document> RecordDocument(const Tracker& record,
                                        const std::string& experiment) {
  FSL_ASSIGN_OR_RETURN(const auto selections,
                       StoredSelections(record, experiment));
  Document document;
  for (const TableSelection& selection : selections) {
    FSL_ASSIGN_OR_RETURN(MeasuredTable table, MeasureTable(record, selection));
    if (table.demo) continue;
    std::erase_if(table.rows, [](const MeasuredRow& row) {
      return !row.definition.has_layer();
    });
    table.definition.set_title("Our record, on real data. " + TitleText(table));
    Append(FiguresThatRan(table), document);
    AddBenchmarkNotes(table, document);
    AddNote(ScaleNote(selection, table.definition), document);
  }
  return document;
}

}  // namespace fsl
