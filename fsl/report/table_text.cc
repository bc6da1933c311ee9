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

// As `fsl data list` prints it; both halves of TRAIN+TEST.
std::string ShortFingerprint(std::string_view fingerprint) {
  return absl::StrJoin(absl::StrSplit(fingerprint, '+'), "+",
                       [](std::string* out, std::string_view part) {
                         out->append(part.substr(0, 12));
                       });
}

std::string DataItems(const MeasuredTable& table,
                      const TableSelection& selection) {
  const std::set<std::string> fingerprints(selection.data_fingerprints.begin(),
                                           selection.data_fingerprints.end());
  if (fingerprints.empty()) return Item("Data: missing");
  std::set<std::string> items;
  for (const std::string& fingerprint : fingerprints) {
    std::set<std::string> names, columns;
    for (const auto list : {&MeasuredCell::done, &MeasuredCell::unfinished}) {
      for (const CellRecord& record : Gather(table, list)) {
        if (record.data_fingerprint != fingerprint) continue;
        names.insert(record.dataset + ", ");
        columns.insert(record.column_label);
      }
    }
    items.insert(Item("Data: ", absl::StrJoin(names, ""), "fingerprint ",
                      ShortFingerprint(fingerprint),
                      fingerprints.size() > 1 && !columns.empty()
                          ? ", in " + absl::StrJoin(columns, "; ")
                          : ""));
  }
  return absl::StrJoin(items, "");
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
        episodes.insert(metric.by_episode.size());
      }
    }
  }
  return text + Item(table.definition.quantity(), ", mean ± 95% interval over ",
                     absl::StrJoin(episodes, " or "),
                     episodes.empty() ? "" : " ", table.definition.samples());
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

std::string Starts(const MeasuredTable& table) {
  std::string text;
  for (const MeasuredRow& row : table.rows) {
    if (row.starts.empty() || !table.definition.names_starts()) continue;
    text += Item(row.definition.label(),
                 " starts from: ", absl::StrJoin(row.starts, "; "));
  }
  return text.empty() ? "" : "\n" + text;
}

std::string BenchmarkNotes(const MeasuredTable& table) {
  std::set<std::string> replaced, others, unconfirmed;
  for (const MeasuredRow& row : table.rows) {
    for (int i = 0; i < table.definition.column_size(); ++i) {
      const Table::Column& column = table.definition.column(i);
      const std::string& benchmark = column.has_benchmark()
                                         ? column.benchmark()
                                         : table.definition.benchmark();
      for (const CellRecord& record : row.cells[i].done) {
        if (benchmark.empty() || record.benchmark == benchmark) continue;
        if (record.dataset == benchmark) {
          unconfirmed.insert(benchmark);
        } else {
          replaced.insert(benchmark);
          others.insert(record.dataset);
        }
      }
    }
  }
  std::string text;
  if (!others.empty()) {
    text += Paragraph("The published figures are for other data: ",
                      absl::StrJoin(replaced, ", "), ". These runs used ",
                      absl::StrJoin(others, ", "), ".");
  }
  if (!unconfirmed.empty()) {
    text += Paragraph("The import did not recognise the classes of ",
                      absl::StrJoin(unconfirmed, " or "),
                      ", so they and their split may differ from the paper's.");
  }
  return text;
}

std::string ScaleNote(const TableSelection& selection) {
  if (selection.scale == "paper")
    return "All seeds of a row share one pre-training.";
  if (selection.scale == "small") {
    return "At small scale, rows fine-tune a small, briefly pre-trained "
           "network, whatever backbone the title or "
           "a label names, and all seeds share it. Compare rows with each "
           "other, not with the published figures; `--scale=paper` follows the "
           "papers' protocol.";
  }
  const std::string run =
      "    tools/bazel run //experiments:" + selection.experiment;
  return absl::StrCat(
      "**These demo figures are not the papers' experiment, and say nothing "
      "about their claims.** "
      "Rows fine-tune a tiny network for seconds on generated images, whatever "
      "backbone and data set a label names. For the real experiment:\n\n"
      "    tools/bazel run //tools:fsl -- data import PATH "
      "--name=mini_imagenet\n",
      run, " -- --scale=small  # Conv4; hours on a CPU\n", run,
      " -- --scale=paper  # far beyond a CPU; see --dry_run");
}

std::string Note(std::string_view note) {
  note = absl::StripTrailingAsciiWhitespace(note);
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
                      Problems(table, selection), Starts(table),
                      Departures(table), BenchmarkNotes(table),
                      Note(table.definition.note()),
                      Note(ScaleNote(selection)));
}

}  // namespace fsl
