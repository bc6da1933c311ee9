// Reading runs back.

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "fsl/base/status.h"
#include "fsl/tracking/database.h"
#include "fsl/tracking/records.h"
#include "fsl/tracking/stored_runs.h"
#include "fsl/tracking/tracker.h"

namespace fsl {
namespace {

StepMetric ReadStep(const SqlRow& row) {
  return {.step = row.Integer("step"),
          .name = row.Text("metric"),
          .value = row.Real("value")};
}

}  // namespace

absl::StatusOr<std::optional<RunRecord>> Tracker::FindRun(
    const std::string& id) const {
  return SelectRun(database_, id);
}

absl::StatusOr<Lineage> Tracker::ReadLineage(const RunRecord& run) const {
  return SelectLineage(database_, run);
}

absl::StatusOr<std::vector<Attempt>> Tracker::Attempts(
    const std::string& id) const {
  return SelectAttempts(database_, id);
}

absl::StatusOr<RunRecord> Tracker::ResolveRun(
    const std::string& id_or_prefix) const {
  const std::string file = database_.path().string();
  FSL_ASSIGN_OR_RETURN(
      const std::vector<std::string> ids,
      database_.Select("SELECT id FROM runs WHERE ?1 != '' AND "
                       "substr(id, 1, length(?1)) = ?1 UNION SELECT run_id "
                       "FROM names WHERE name = ?1 ORDER BY id LIMIT 4",
                       {id_or_prefix},
                       [](const SqlRow& row) { return row.Text("id"); }));
  if (ids.size() > 1) {
    return InputError(file, ": several runs start with '", id_or_prefix,
                      "', such as ", absl::StrJoin(ids, ", "),
                      "; give more digits");
  }
  FSL_ASSIGN_OR_RETURN(std::optional<RunRecord> run,
                       FindRun(ids.empty() ? id_or_prefix : ids.front()));
  if (run) return *std::move(run);
  return absl::NotFoundError(absl::StrCat(file, ": no run '", id_or_prefix,
                                          "'; `fsl runs` lists them"));
}

absl::StatusOr<std::vector<EpisodeMetric>> Tracker::EpisodeMetrics(
    const std::string& id) const {
  FSL_ASSIGN_OR_RETURN(const auto summaries, Summaries(id));
  std::vector<EpisodeMetric> metrics;
  for (const MetricSummary& summary : summaries) {
    FSL_ASSIGN_OR_RETURN(
        std::vector<double> values,
        database_.Select("SELECT value FROM episode_metrics WHERE run_id = ? "
                         "AND metric = ? ORDER BY episode",
                         {id, summary.name},
                         [](const SqlRow& row) { return row.Real("value"); }));
    metrics.push_back({summary.name, summary.unit, std::move(values)});
  }
  return metrics;
}

absl::StatusOr<std::vector<MetricSummary>> Tracker::Summaries(
    const std::string& id) const {
  return database_.Select(
      "SELECT * FROM run_metrics WHERE run_id = ? ORDER BY metric", {id},
      [](const SqlRow& row) {
        return MetricSummary{.name = row.Text("metric"),
                             .unit = row.Text("unit"),
                             .mean = row.Real("mean"),
                             .ci95 = row.Real("ci95"),
                             .episodes = row.Integer("episodes")};
      });
}

absl::StatusOr<std::vector<StepMetric>> Tracker::StepMetrics(
    const std::string& id) const {
  return database_.Select(
      "SELECT step, metric, value FROM step_metrics WHERE run_id = ? "
      "ORDER BY metric, step",
      {id}, ReadStep);
}

absl::StatusOr<std::vector<StepMetric>> Tracker::Sketch(
    const std::string& id, const std::string& metric, int points) const {
  FSL_ASSIGN_OR_RETURN(
      std::vector<StepMetric> whole,
      database_.Select("SELECT step, metric, value FROM step_metrics WHERE "
                       "run_id = ? AND metric = ? ORDER BY step LIMIT ?",
                       {id, metric, points + 1}, ReadStep));
  if (std::ssize(whole) <= points) return whole;
  // It reads at most 20 steps for a point, however long the run.
  return database_.Select(R"sql(
WITH RECURSIVE
  curve AS NOT MATERIALIZED (
    SELECT step, value FROM step_metrics WHERE run_id = ?1 AND metric = ?2),
  part(last, width) AS (
    SELECT step, (step + ?3 - 1) / ?3 FROM (SELECT max(step) AS step FROM curve)
    UNION ALL SELECT last - width, width FROM part WHERE last > width)
SELECT max(step) AS step, ?2 AS metric, avg(value) AS value
FROM part CROSS JOIN curve ON step > last - min(width, 20) AND step <= last
GROUP BY last ORDER BY last)sql",
                          {id, metric, points}, ReadStep);
}

absl::StatusOr<int64_t> Tracker::LastStep(const std::string& id) const {
  FSL_ASSIGN_OR_RETURN(const auto end, Sketch(id, "loss/total", 1));
  return end.empty() ? 0 : end.back().step;
}

absl::StatusOr<std::vector<RunRecord>> Tracker::Children(
    const std::string& id) const {
  return SelectRuns(
      database_, "SELECT id FROM runs WHERE parent_id = ? ORDER BY id", {id});
}

absl::StatusOr<std::vector<RunRecord>> Tracker::RunsLike(
    const RunRecord& run) const {
  return SelectRuns(
      database_,
      "SELECT id FROM runs WHERE stage = ? AND data_fingerprint = ? "
      "ORDER BY started_at DESC, id",
      {Name(run.stage), run.data_fingerprint});
}

absl::StatusOr<Arrays> Tracker::RunArrays(const std::string& id) const {
  Arrays arrays;
  FSL_RETURN_IF_ERROR(database_.ForEach(
      "SELECT name, value FROM arrays, json_each(shape) WHERE run_id = ?", {id},
      [&](const SqlRow& row) {
        arrays[row.Text("name")].shape.push_back(row.Integer("value"));
      }));
  FSL_RETURN_IF_ERROR(database_.ForEach(
      "SELECT name, value FROM arrays, json_each(data) WHERE run_id = ?", {id},
      [&](const SqlRow& row) {
        arrays[row.Text("name")].values.push_back(row.Real("value"));
      }));
  return arrays;
}

}  // namespace fsl
