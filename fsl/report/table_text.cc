#include "fsl/report/table_text.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "fsl/base/status.h"
#include "fsl/proto/table.pb.h"
#include "fsl/report/markdown.h"
#include "fsl/report/measured_table.h"
#include "fsl/report/table_figures.h"
#include "fsl/tracking/records.h"
#include "fsl/tracking/tracker.h"

namespace fsl {
namespace {

using Records = std::vector<CellRecord>;

template <typename... Parts>
std::string Item(const Parts&... parts) {
  return Wrap(EscapeMarkdown(absl::StrCat(parts...)), "- ");
}

template <typename... Parts>
std::string Paragraph(const Parts&... parts) {
  return "\n" + Wrap(EscapeMarkdown(absl::StrCat(parts...)));
}

// One of every cell's lists, joined in the table's order.
Records Gather(const MeasuredTable& table, Records MeasuredCell::* list) {
  Records records;
  for (const MeasuredRow& row : table.rows) {
    for (const MeasuredCell& cell : row.cells) {
      records.insert(records.end(), (cell.*list).begin(), (cell.*list).end());
    }
  }
  return records;
}

std::string DataItems(const MeasuredTable& table,
                      const TableSelection& selection) {
  const std::set<std::string> fingerprints(selection.data_fingerprints.begin(),
                                           selection.data_fingerprints.end());
  if (fingerprints.empty()) return Item("Data: missing");
  std::string items;
  for (const std::string& fingerprint : fingerprints) {
    std::set<std::string> names, columns;
    for (const auto list : {&MeasuredCell::done, &MeasuredCell::unfinished}) {
      for (const CellRecord& record : Gather(table, list)) {
        if (record.data_fingerprint != fingerprint) continue;
        names.insert(record.dataset + ", ");
        columns.insert(record.column_label);
      }
    }
    items +=
        Item("Data: ", absl::StrJoin(names, ""), "fingerprint ", fingerprint,
             fingerprints.size() > 1 && !columns.empty()
                 ? ", in " + absl::StrJoin(columns, " and ")
                 : "");
  }
  return items;
}

std::string Heading(const MeasuredTable& table,
                    const TableSelection& selection) {
  const std::string& title = table.definition.title();
  std::string text = absl::StrCat(
      "## ", EscapeMarkdown(title.empty() ? selection.experiment : title),
      "\n\n", Item("Scale: ", selection.scale), DataItems(table, selection));
  if (!selection.variant.empty()) {
    text += Item("Variant: ", selection.variant) +
            Item(
                "The title, the labels and the published figures do not "
                "reflect the variant");
  }
  text += selection.seeds.size() == 1
              ? Item("Training seed: ", selection.seeds.front(),
                     " (n=1, so the spread over seeds is unknown)")
              : Item("Training seeds: ", absl::StrJoin(selection.seeds, ", "),
                     " (a figure is the mean of n seeds; sd is their spread)");
  std::set<int64_t> episodes;
  for (const MeasuredRow& row : table.rows) {
    for (const MeasuredCell& cell : row.cells) {
      for (const auto& [name, metric] : cell.metrics) {
        episodes.insert(metric.episodes);
      }
    }
  }
  return text + Item("Accuracy in percent, mean ± 95% interval over ",
                     absl::StrJoin(episodes, " or "), " episodes");
}

std::string Labels(const Records& records, const TableSelection& selection) {
  return absl::StrJoin(
      records, "; ", [&](std::string* out, const CellRecord& record) {
        absl::StrAppend(out, record.row_label, " / ", record.column_label);
        if (selection.seeds.size() > 1) {
          absl::StrAppend(out, " (seed ", record.seed, ")");
        }
      });
}

std::string Problems(const MeasuredTable& table,
                     const TableSelection& selection) {
  std::map<std::pair<CellStatus, std::string>, Records> groups;
  for (const CellRecord& record : Gather(table, &MeasuredCell::unfinished)) {
    groups[{record.status, record.message}].push_back(record);
  }
  std::string text;
  for (const auto& [cause, records] : groups) {
    const auto& [status, message] = cause;
    const bool failed = status == CellStatus::kFailed;
    // Missing data is the same news for any number of cells.
    text += !failed && groups.size() == 1
                ? Paragraph("Missing:")
                : Paragraph(failed ? "Failed: " : "Missing: ",
                            Labels(records, selection));
    if (!message.empty()) text += "\n" + CodeBlock(message);
  }
  const Records left_out = Gather(table, &MeasuredCell::left_out);
  if (!left_out.empty()) {
    text += Paragraph("Left out, as their data or tests differ from those of ",
                      "the cell's latest seed: ", Labels(left_out, selection));
  }
  return text;
}

std::string Departures(const MeasuredTable& table) {
  if (table.departures.empty()) return "";
  std::string text = "\n";
  for (const std::string& departure : table.departures) {
    text += Item("Departure from the recipe: ", departure);
  }
  return text;
}

std::string BenchmarkNote(const MeasuredTable& table) {
  const std::string& benchmark = table.definition.benchmark();
  std::set<std::string> others;
  for (const CellRecord& record : Gather(table, &MeasuredCell::done)) {
    if (record.benchmark != benchmark) others.insert(record.dataset);
  }
  if (benchmark.empty() || others.empty()) return "";
  return Paragraph("The published figures are for other data: ", benchmark,
                   ", not ", absl::StrJoin(others, " or "), ".");
}

std::string ScaleNote(const Table& table, const std::string& scale) {
  const std::string_view note = absl::StripTrailingAsciiWhitespace(
      scale == "demo"    ? table.demo_note()
      : scale == "small" ? table.small_note()
                         : table.paper_note());
  if (note.empty()) return "";
  std::string text = "\n";
  for (const std::string_view line : absl::StrSplit(note, '\n')) {
    text += line.starts_with(' ') ? absl::StrCat(line, "\n") : Wrap(line);
  }
  return text;
}

}  // namespace

absl::StatusOr<std::string> TableText(const Tracker& tracker,
                                      const TableSelection& selection) {
  FSL_ASSIGN_OR_RETURN(const MeasuredTable table,
                       MeasureTable(tracker, selection));
  return absl::StrCat(Heading(table, selection), TableFigures(table, selection),
                      Problems(table, selection), Departures(table),
                      BenchmarkNote(table),
                      ScaleNote(table.definition, selection.scale));
}

}  // namespace fsl
