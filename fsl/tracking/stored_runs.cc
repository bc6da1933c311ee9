#include "fsl/tracking/stored_runs.h"

#include <ranges>
#include <utility>

namespace fsl {
namespace {

RunRecord ReadRun(const SqlRow& row) {
  RunRecord run;
  run.id = row.Text("id");
  for (const Stage stage : {Stage::kPretrain, Stage::kTrain, Stage::kEval}) {
    if (row.Text("stage") == Name(stage)) run.stage = stage;
  }
  run.parent_id = row.Text("parent_id");
  run.parent_weights = row.Text("parent_weights");
  run.summary = row.Text("summary");
  run.config = row.Text("config");
  run.seed = row.Integer("seed");
  run.dataset = row.Text("dataset");
  run.data_fingerprint = row.Text("data_fingerprint");
  run.numerics_version = static_cast<int>(row.Integer("numerics_version"));
  for (const RunStatus status :
       {RunStatus::kDone, RunStatus::kFailed, RunStatus::kInterrupted}) {
    if (row.Text("status") == Name(status)) run.status = status;
  }
  run.message = row.Text("message");
  run.weights_hash = row.Text("weights_hash");
  run.selected_step = row.Integer("selected_step");
  run.started_at = row.Text("started_at");
  run.ended_at = row.Text("ended_at");
  run.seconds = row.Real("seconds");
  run.may_have_seen_test_classes =
      row.Integer("may_have_seen_test_classes") != 0;
  return run;
}

Attempt ReadAttempt(const SqlRow& row) {
  return {.started_at = row.Text("started_at"),
          .resumed_step = row.Integer("resumed_step"),
          .provenance = {.commit = row.Text("git_commit"),
                         .dirty = row.Integer("dirty") != 0,
                         .library_versions = {},
                         .host = row.Text("host"),
                         .device = row.Text("device"),
                         .device_name = row.Text("device_name"),
                         .instruction_set = row.Text("instruction_set"),
                         .threads = static_cast<int>(row.Integer("threads"))}};
}

}  // namespace

absl::StatusOr<std::vector<Attempt>> SelectAttempts(const Database& database,
                                                    const std::string& id) {
  std::vector<Attempt> attempts;
  int64_t number = 0;
  FSL_RETURN_IF_ERROR(database.ForEach(
      "SELECT * FROM attempts LEFT JOIN library_versions "
      "USING (run_id, attempt) WHERE run_id = ? ORDER BY attempt",
      {id}, [&](const SqlRow& row) {
        if (attempts.empty() || row.Integer("attempt") != number) {
          number = row.Integer("attempt");
          attempts.push_back(ReadAttempt(row));
        }
        if (row.Text("library").empty()) return;
        attempts.back().provenance.library_versions[row.Text("library")] =
            row.Text("version");
      }));
  return attempts;
}

absl::StatusOr<std::optional<RunRecord>> SelectRun(const Database& database,
                                                   const std::string& id) {
  FSL_ASSIGN_OR_RETURN(
      std::vector<RunRecord> runs,
      database.Select("SELECT * FROM runs WHERE id = ?", {id}, ReadRun));
  if (runs.empty()) return std::nullopt;
  RunRecord& run = runs.front();
  FSL_RETURN_IF_ERROR(database.ForEach(
      "SELECT departure FROM departures WHERE run_id = ? ORDER BY position",
      {id}, [&](const SqlRow& row) {
        run.departures.push_back(row.Text("departure"));
      }));
  FSL_ASSIGN_OR_RETURN(const std::vector<Attempt> attempts,
                       SelectAttempts(database, id));
  for (const Attempt& attempt : std::views::reverse(attempts)) {
    run.provenance = attempt.provenance;
    if (attempt.resumed_step == 0) break;
  }
  return std::move(run);
}

absl::StatusOr<std::vector<RunRecord>> SelectRuns(const Database& database,
                                                  std::string_view sql_for_ids,
                                                  Parameters parameters) {
  FSL_ASSIGN_OR_RETURN(
      const std::vector<std::string> ids,
      database.Select(sql_for_ids, parameters,
                      [](const SqlRow& row) { return row.Text("id"); }));
  std::vector<RunRecord> runs;
  for (const std::string& id : ids) {
    FSL_ASSIGN_OR_RETURN(std::optional<RunRecord> run, SelectRun(database, id));
    if (run) runs.push_back(*std::move(run));
  }
  return runs;
}

absl::StatusOr<Lineage> SelectLineage(const Database& database,
                                      const RunRecord& run) {
  Lineage lineage = {run};
  while (true) {
    FSL_ASSIGN_OR_RETURN(std::optional<RunRecord> parent,
                         SelectRun(database, lineage.front().parent_id));
    if (!parent || parent->stage >= lineage.front().stage) return lineage;
    lineage.insert(lineage.begin(), *std::move(parent));
  }
}

}  // namespace fsl
