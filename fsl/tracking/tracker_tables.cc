// Saving and reading tables and their cells.

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "fsl/base/status.h"
#include "fsl/config/text.h"
#include "fsl/proto/table.pb.h"
#include "fsl/tracking/database.h"
#include "fsl/tracking/records.h"
#include "fsl/tracking/stored_runs.h"
#include "fsl/tracking/tracker.h"

namespace fsl {
namespace {

absl::Status AddRow(Database& database, const std::string& experiment,
                    const Table& table, int position) {
  const Table::Row& row = table.row(position);
  constexpr double kNull = std::numeric_limits<double>::quiet_NaN();
  FSL_RETURN_IF_ERROR(database.Execute(
      "INSERT INTO table_rows VALUES (?, ?, ?, ?, ?)",
      {experiment, row.label(), position, row.section(), !row.has_layer()}));
  for (const Table::Entry& entry : row.entry()) {
    if (!entry.has_published()) continue;
    const auto column = std::ranges::find(table.column(), entry.column(),
                                          &Table::Column::label);
    const std::string metric =
        column == table.column().end() ? "" : column->metric();
    FSL_RETURN_IF_ERROR(database.Execute(
        "INSERT INTO published VALUES (?, ?, ?, ?, ?, ?)",
        {experiment, row.label(), entry.column(), metric, entry.published(),
         entry.has_published_ci95() ? entry.published_ci95() : kNull}));
  }
  return absl::OkStatus();
}

absl::Status AddSingleColumns(const Database& database, Table& table) {
  return database.ForEach(
      "SELECT column_label, max(metric = 'epoch_time') AS timed FROM cells "
      "JOIN run_metrics ON run_id = eval_id "
      "WHERE experiment = ? GROUP BY 1 ORDER BY 1",
      {kSingleRuns}, [&](const SqlRow& row) {
        Table::Column& column = *table.add_column();
        column.set_label(row.Text("column_label"));
        if (row.Integer("timed") != 0) column.set_metric("epoch_time");
      });
}

CellRecord ReadCell(const SqlRow& row) {
  CellRecord cell;
  cell.experiment = row.Text("experiment");
  cell.row_label = row.Text("row_label");
  cell.column_label = row.Text("column_label");
  cell.scale = row.Text("scale");
  cell.variant = row.Text("variant");
  cell.dataset = row.Text("dataset");
  cell.data_fingerprint = row.Text("data_fingerprint");
  cell.benchmark = row.Text("benchmark");
  cell.numerics_version = static_cast<int>(row.Integer("numerics_version"));
  cell.seed = row.Integer("seed");
  for (const CellStatus status : {CellStatus::kFailed, CellStatus::kMissing}) {
    if (row.Text("status") == Name(status)) cell.status = status;
  }
  cell.message = row.Text("message");
  cell.pretrain_id = row.Text("pretrain_id");
  cell.train_id = row.Text("train_id");
  cell.eval_id = row.Text("eval_id");
  cell.recipe = row.Text("recipe");
  cell.backbone = row.Text("backbone");
  cell.stale = row.Integer("stale") != 0;
  return cell;
}

constexpr char kTrialsOfCell[] =
    " FROM trials WHERE (experiment, scale, variant, row_label, column_label, "
    "recipe) = (?, ?, ?, ?, ?, ?)";

absl::Status ReplaceTrials(Database& database, const CellRecord& cell,
                           std::span<const TrialRecord> trials) {
  FSL_RETURN_IF_ERROR(
      database.Execute(absl::StrCat("DELETE", kTrialsOfCell),
                       {cell.experiment, cell.scale, cell.variant,
                        cell.row_label, cell.column_label, cell.recipe}));
  // One time for all, so that a merge takes them together.
  const std::string now = absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", absl::Now(),
                                           absl::UTCTimeZone());
  int position = 0;
  for (const TrialRecord& trial : trials) {
    FSL_RETURN_IF_ERROR(database.Execute(
        "INSERT INTO trials VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        {cell.experiment, cell.scale, cell.variant, cell.row_label,
         cell.column_label, cell.recipe, position++, trial.constant,
         trial.candidate, trial.chosen, trial.run_id, trial.message, now}));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status Tracker::SaveTable(const std::string& experiment,
                                const Table& table) {
  const std::string definition = ToText(table, /*utf8=*/true);
  return database_.Transaction([&] {
    FSL_RETURN_IF_ERROR(database_.Execute(
        "DELETE FROM experiments WHERE experiment = ?", {experiment}));
    FSL_RETURN_IF_ERROR(database_.Execute(
        "INSERT INTO experiments (experiment, title, benchmark, definition) "
        "VALUES (?, ?, ?, ?)",
        {experiment, table.title(), table.benchmark(), definition}));
    int position = 0;
    for (const Table::Row& row : table.row()) {
      FSL_RETURN_IF_ERROR(
          Within(absl::StrCat(experiment, ", row '", row.label(), "'"),
                 AddRow(database_, experiment, table, position++)));
    }
    return absl::OkStatus();
  });
}

absl::Status InsertCell(Database& database, const CellRecord& cell) {
  return database.Execute(
      "REPLACE INTO cells (experiment, row_label, column_label, scale, "
      "variant, dataset, data_fingerprint, benchmark, numerics_version, "
      "seed, status, message, pretrain_id, train_id, eval_id, recipe, "
      "backbone) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, "
      "nullif(?, ''), nullif(?, ''), nullif(?, ''), ?, ?)",
      {cell.experiment, cell.row_label, cell.column_label, cell.scale,
       cell.variant, cell.dataset, cell.data_fingerprint, cell.benchmark,
       cell.numerics_version, cell.seed, Name(cell.status), cell.message,
       cell.pretrain_id, cell.train_id, cell.eval_id, cell.recipe,
       cell.backbone});
}

absl::Status Tracker::SaveCell(const CellRecord& cell,
                               std::span<const TrialRecord> trials) {
  return database_.Transaction([&] {
    FSL_RETURN_IF_ERROR(database_.Execute(
        "DELETE FROM cells WHERE "
        "(experiment, scale, variant, row_label, column_label, seed) = "
        "(?, ?, ?, ?, ?, ?) AND (status = 'missing' OR data_fingerprint = '')",
        {cell.experiment, cell.scale, cell.variant, cell.row_label,
         cell.column_label, cell.seed}));
    FSL_RETURN_IF_ERROR(ReplaceTrials(database_, cell, trials));
    return InsertCell(database_, cell);
  });
}

absl::StatusOr<std::vector<TrialRecord>> Tracker::Trials(
    const CellRecord& cell) const {
  return database_.Select(
      absl::StrCat("SELECT *", kTrialsOfCell, " ORDER BY position"),
      {cell.experiment, cell.scale, cell.variant, cell.row_label,
       cell.column_label, cell.recipe},
      [](const SqlRow& row) {
        return TrialRecord{row.Text("constant"), row.Text("candidate"),
                           row.Integer("chosen") != 0, row.Text("run_id"),
                           row.Text("message")};
      });
}

absl::Status Tracker::SavePlans(std::span<const CellRecord> cells) {
  return database_.Transaction([&] {
    for (const CellRecord& cell : cells) {
      FSL_RETURN_IF_ERROR(database_.Execute(
          "REPLACE INTO plans (experiment, scale, variant, row_label, "
          "column_label, numerics_version, data_fingerprint, recipe) "
          "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
          {cell.experiment, cell.scale, cell.variant, cell.row_label,
           cell.column_label, cell.numerics_version, cell.data_fingerprint,
           cell.recipe}));
    }
    return absl::OkStatus();
  });
}

absl::StatusOr<std::vector<std::string>> Tracker::Experiments() const {
  // So that table2 comes before table10.
  return database_.Select(
      "SELECT experiment FROM experiments ORDER BY "
      "rtrim(experiment, '0123456789'), length(experiment), experiment",
      {}, [](const SqlRow& row) { return row.Text("experiment"); });
}

absl::StatusOr<Table> Tracker::LoadTable(const std::string& experiment) const {
  const std::string file = database_.path().string();
  FSL_ASSIGN_OR_RETURN(
      const std::vector<std::string> definitions,
      database_.Select(
          "SELECT definition FROM experiments WHERE experiment = ?",
          {experiment},
          [](const SqlRow& row) { return row.Text("definition"); }));
  if (definitions.empty()) {
    FSL_ASSIGN_OR_RETURN(const auto names, Experiments());
    return absl::NotFoundError(absl::StrCat(
        file, ": no experiment '", experiment, "'; run it with this database",
        names.empty() ? "" : ", which has ", absl::StrJoin(names, ", ")));
  }
  Table table;
  if (ParseStoredText(definitions.front(), table)) {
    if (experiment == kSingleRuns)
      FSL_RETURN_IF_ERROR(AddSingleColumns(database_, table));
    return table;
  }
  return absl::DataLossError(
      absl::StrCat(file, ": cannot read the table of '", experiment,
                   "'; run the experiment again to store it anew"));
}

absl::StatusOr<std::vector<CellRecord>> Tracker::Cells(
    const std::string& experiment) const {
  return database_.Select(
      "SELECT * FROM cell_seeds WHERE experiment = ? "
      "ORDER BY saved_at, position",
      {experiment}, ReadCell);
}

absl::StatusOr<std::vector<CellRecord>> Tracker::CellsUsing(
    const std::string& run_id) const {
  return database_.Select(
      "SELECT * FROM cell_seeds WHERE ? IN (pretrain_id, train_id, eval_id) "
      "ORDER BY saved_at, position",
      {run_id}, ReadCell);
}

}  // namespace fsl
