// Opening a tracker, and recording a run.

#include "fsl/tracking/tracker.h"

#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "fsl/base/status.h"
#include "fsl/tracking/schema.h"
#include "fsl/tracking/statistics.h"

namespace fsl {
namespace {

absl::Status RequireRun(const Database& database, const std::string& id) {
  bool found = false;
  FSL_RETURN_IF_ERROR(database.ForEach("SELECT 1 FROM runs WHERE id = ?", {id},
                                       [&](const SqlRow&) { found = true; }));
  if (found) return absl::OkStatus();
  return absl::NotFoundError(
      absl::StrCat(database.path().string(), ": run ", id, " was never begun"));
}

absl::Status MarkRunning(Database& database, const RunRecord& run) {
  FSL_RETURN_IF_ERROR(database.Execute(
      "INSERT INTO runs (id, stage, parent_id, summary, config, seed, dataset, "
      "data_fingerprint, numerics_version, parent_weights, status) "
      "VALUES (?1, ?2, nullif(?3, ''), ?4, ?5, ?6, ?7, ?8, ?9, ?10, 'running') "
      "ON CONFLICT (id) DO UPDATE SET parent_id = excluded.parent_id, "
      "parent_weights = ?10, summary = ?4, config = ?5, dataset = ?7, status = "
      "'running', "
      "message = '', weights_hash = '', selected_step = 0, ended_at = NULL",
      {run.id, Name(run.stage), run.parent_id, run.summary, run.config,
       run.seed, run.dataset, run.data_fingerprint, run.numerics_version,
       run.parent_weights}));
  FSL_RETURN_IF_ERROR(
      database.Execute("DELETE FROM departures WHERE run_id = ?", {run.id}));
  int64_t position = 0;
  for (const std::string& departure : run.departures) {
    FSL_RETURN_IF_ERROR(
        database.Execute("INSERT INTO departures VALUES (?, ?, ?)",
                         {run.id, position++, departure}));
  }
  return absl::OkStatus();
}

absl::Status AddAttempt(Database& database, const RunRecord& run,
                        int64_t resumed_step) {
  const Provenance& origin = run.provenance;
  FSL_RETURN_IF_ERROR(database.Execute(
      "INSERT INTO attempts (run_id, attempt, resumed_step, git_commit, dirty, "
      "host, device, device_name, instruction_set, threads) "
      "SELECT ?1, coalesce(max(attempt), 0) + 1, ?, ?, ?, ?, ?, ?, ?, ? "
      "FROM attempts WHERE run_id = ?1",
      {run.id, resumed_step, origin.commit, origin.dirty, origin.host,
       origin.device, origin.device_name, origin.instruction_set,
       origin.threads}));
  for (const auto& [library, version] : origin.library_versions) {
    FSL_RETURN_IF_ERROR(database.Execute(
        "INSERT INTO library_versions "
        "SELECT ?1, max(attempt), ?2, ?3 FROM attempts WHERE run_id = ?1",
        {run.id, library, version}));
  }
  return absl::OkStatus();
}

// The episodes' rows go with their summaries.
absl::Status DropResults(Database& database, const std::string& id) {
  FSL_RETURN_IF_ERROR(
      database.Execute("DELETE FROM arrays WHERE run_id = ?", {id}));
  return database.Execute("DELETE FROM run_metrics WHERE run_id = ?", {id});
}

absl::Status AddResult(Database& database, const std::string& id,
                       const EpisodeMetric& metric) {
  const Estimate estimate = MeanWithInterval(metric.values);
  if (!std::isfinite(estimate.ci95)) {
    return absl::InternalError(
        absl::StrCat("run ", id, ": ", metric.name, " is empty or not finite"));
  }
  FSL_RETURN_IF_ERROR(
      database.Execute("INSERT INTO run_metrics VALUES (?, ?, ?, ?, ?, ?)",
                       {id, metric.name, metric.unit, estimate.mean,
                        estimate.ci95, std::ssize(metric.values)}));
  int64_t episode = 0;
  for (const double value : metric.values) {
    FSL_RETURN_IF_ERROR(
        database.Execute("INSERT INTO episode_metrics VALUES (?, ?, ?, ?)",
                         {id, metric.name, episode++, value}));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Tracker> Tracker::Open(const std::filesystem::path& path) {
  FSL_ASSIGN_OR_RETURN(Database database, OpenResultsToWrite(path));
  return Tracker(std::move(database));
}

absl::StatusOr<Tracker> Tracker::OpenReadOnly(
    const std::filesystem::path& path) {
  FSL_ASSIGN_OR_RETURN(Database database, OpenResultsToRead(path));
  return Tracker(std::move(database));
}

absl::Status Tracker::BeginRun(const RunRecord& run, int64_t resumed_step) {
  return database_.Transaction([&] {
    FSL_RETURN_IF_ERROR(MarkRunning(database_, run));
    FSL_RETURN_IF_ERROR(AddAttempt(database_, run, resumed_step));
    FSL_RETURN_IF_ERROR(DropResults(database_, run.id));
    return database_.Execute(
        "DELETE FROM step_metrics WHERE run_id = ? AND step > ?",
        {run.id, resumed_step});
  });
}

absl::Status Tracker::LogSteps(const std::string& id,
                               std::span<const StepMetric> points,
                               Database::Patience patience) {
  return database_.Transaction(
      [&] {
        FSL_RETURN_IF_ERROR(RequireRun(database_, id));
        for (const StepMetric& point : points) {
          FSL_RETURN_IF_ERROR(
              database_.Execute("REPLACE INTO step_metrics VALUES (?, ?, ?, ?)",
                                {id, point.name, point.step, point.value}));
        }
        return absl::OkStatus();
      },
      patience);
}

absl::Status Tracker::EndRun(const std::string& id, const RunOutcome& outcome) {
  return database_.Transaction([&] {
    FSL_RETURN_IF_ERROR(RequireRun(database_, id));
    FSL_RETURN_IF_ERROR(DropResults(database_, id));
    for (const EpisodeMetric& metric : outcome.episodes) {
      FSL_RETURN_IF_ERROR(AddResult(database_, id, metric));
    }
    for (const auto& [name, array] : outcome.arrays) {
      FSL_RETURN_IF_ERROR(database_.Execute(
          "INSERT INTO arrays VALUES (?, ?, '[' || ? || ']', '[' || ? || ']')",
          {id, name, absl::StrJoin(array.shape, ","),
           absl::StrJoin(array.values, ",")}));
    }
    return database_.Execute(
        "UPDATE runs SET status = ?, message = ?, weights_hash = ?, "
        "selected_step = ?, seconds = seconds + ?, "
        "may_have_seen_test_classes = ?, "
        "ended_at = strftime('%Y-%m-%dT%H:%M:%SZ') WHERE id = ?",
        {Name(outcome.status), outcome.message, outcome.weights_hash,
         outcome.selected_step, outcome.seconds,
         outcome.may_have_seen_test_classes, id});
  });
}

absl::Status Tracker::ClearSeenMark(const std::string& id) {
  return database_.Transaction([&] {
    return database_.Execute(
        "UPDATE runs SET may_have_seen_test_classes = 0 WHERE id = ?", {id});
  });
}

}  // namespace fsl
