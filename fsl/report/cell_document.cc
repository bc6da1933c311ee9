#include "fsl/report/cell_document.h"

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "fsl/base/cell_label.h"
#include "fsl/base/process.h"
#include "fsl/base/status.h"
#include "fsl/config/meaning.h"
#include "fsl/report/table_document.h"
#include "fsl/report/table_notes.h"

namespace fsl {
namespace {

std::string TargetCommand(const Table& table, const std::string& benchmark,
                          std::span<const CellRecord> records) {
  const CellRecord& cell = records[0];
  std::string command = absl::StrCat(
      RunCommand(cell.experiment, table), " --scale=", ShellWord(cell.scale),
      " --seeds=",
      absl::StrJoin(records, ",", [](auto* out, const auto& record) {
        absl::StrAppend(out, record.seed);
      }));
  const std::vector<std::string> wanted = absl::StrSplit(benchmark, '+'),
                                 used = absl::StrSplit(cell.dataset, '+');
  std::vector<std::string> replaced;
  for (size_t i = 0; i < wanted.size() && !benchmark.empty(); ++i) {
    const std::string& name = used[std::min(i, used.size() - 1)];
    const bool built_in = cell.scale == "demo" && IsDemoDataset(name);
    if (name != wanted[i] && !built_in)
      replaced.push_back(wanted[i] + "=" + name);
  }
  if (!replaced.empty())
    command += " --dataset=" + ShellWord(absl::StrJoin(replaced, ","));
  // A --set is refused if it has no effect on the chosen cells.
  if (!cell.variant.empty())
    return command + " --set=" + ShellWord(cell.variant);
  return command + " --only=" +
         ShellWord("^" + CellLabel(cell.row_label, cell.column_label) + "$");
}

// The last run that a cell reached, if any, after its ancestors.
absl::StatusOr<Lineage> RunsOf(const Tracker& tracker, const CellRecord& cell) {
  for (const std::string& id :
       {cell.eval_id, cell.train_id, cell.pretrain_id}) {
    FSL_ASSIGN_OR_RETURN(const auto run, tracker.FindRun(id));
    if (run) return tracker.ReadLineage(*run);
  }
  return Lineage();
}

Line RunLine(const RunRecord& run) {
  const Provenance& origin = run.provenance;
  return {{std::string(Name(run.stage))},
          {run.id},
          {std::string(Name(run.status)),
           run.status == RunStatus::kFailed ? Mark::kFailed : Mark::kPlain},
          {origin.commit.empty() ? "unknown"
                                 : origin.commit.substr(0, 12) +
                                       (origin.dirty ? " (dirty)" : "")},
          {origin.threads == 0
               ? origin.device
               : absl::StrFormat("%s, %s, %d threads", origin.device,
                                 origin.device_name, origin.threads)}};
}

}  // namespace

absl::StatusOr<Document> CellDocument(const Tracker& tracker,
                                      const MeasuredTable& table,
                                      const MeasuredRow& row, int column) {
  const Table::Column& definition = table.definition.column(column);
  const MeasuredCell& cell = row.cells[column];
  std::vector<CellRecord> records = cell.done;
  records.insert(records.end(), cell.unfinished.begin(), cell.unfinished.end());

  Tabular runs{
      .header = {{"stage"}, {"run"}, {"status"}, {"commit"}, {"machine"}}};
  std::string commands;
  Document configs;
  if (!row.IsImported() && !table.definition.sweep()) {
    commands =
        TargetCommand(table.definition,
                      BenchmarkOf(table.definition, definition), records) +
        "\n";
  }
  for (size_t i = 0; i < records.size(); ++i) {
    FSL_ASSIGN_OR_RETURN(const Lineage lineage, RunsOf(tracker, records[i]));
    const EpisodeMetric* metric =
        i < cell.done.size() ? cell.results[i].Find(definition.metric())
                             : nullptr;
    runs.sections.push_back({absl::StrCat(
        "Seed ", records[i].seed, ": ",
        metric == nullptr
            ? absl::StrCat(Name(records[i].status), ". ", records[i].message)
            : absl::StrFormat("%.2f", MeanWithInterval(metric->values).mean))});
    for (const RunRecord& run : lineage) {
      runs.sections.back().lines.push_back(RunLine(run));
      if (i > 0) continue;
      Append(
          {Heading{4, absl::StrCat("Config of ", Name(run.stage), " ", run.id)},
           Code{run.config, false}},
          configs);
    }
    if (!lineage.empty() && !row.IsImported())
      commands += "fsl reproduce " + ShellWord(lineage.back().id) + "\n";
  }
  Document document = {
      Heading{3, CellLabel(row.LabelAsRun(), definition.label())},
      Say(table.selection.experiment, " at ", table.selection.scale,
          " scale, on ", records[0].dataset, ".",
          cell.MayHaveSeenTestClasses() ? absl::StrCat(" It ", kSeenMark, ".")
                                        : ""),
      runs};
  if (!commands.empty())
    Append({Heading{4, "Rerun"}, Code{commands, false}}, document);
  Append(configs, document);
  return document;
}

}  // namespace fsl
