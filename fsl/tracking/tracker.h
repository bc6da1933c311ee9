// The results database: runs, their metrics, and the tables that use them.

#ifndef FSL_TRACKING_TRACKER_H_
#define FSL_TRACKING_TRACKER_H_

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "fsl/proto/table.pb.h"
#include "fsl/tracking/database.h"
#include "fsl/tracking/records.h"

namespace fsl {

struct Merged {
  int64_t runs = 0;  // added or replaced
  // Finished in both files, with other weights or results.
  std::vector<std::string> conflicts;
};

// Each write is one transaction. Any number of trackers, in any processes, may
// share a file on a local disk; one tracker serves one thread at a time.
class Tracker {
 public:
  // Creates the file and its folders. Both refuse a foreign, corrupt or newer
  // file, and leave it as it is.
  static absl::StatusOr<Tracker> Open(const std::filesystem::path& path);
  // kNotFound if absent; creates nothing.
  static absl::StatusOr<Tracker> OpenReadOnly(
      const std::filesystem::path& path);

  // Starts a run, or starts it again: that drops its step metrics after
  // `resumed_step`, and its episode results.
  absl::Status BeginRun(const RunRecord& run, int64_t resumed_step);
  // Repeating a point replaces it.
  absl::Status LogSteps(
      const std::string& id, std::span<const StepMetric> points,
      Database::Patience patience = Database::Patience::kEndless);
  // Stores each episode's values, with their mean and interval. Refuses a
  // metric that is empty or not finite.
  absl::Status EndRun(const std::string& id, const RunOutcome& outcome);
  // For an evaluation whose weights prove not to have seen the test classes.
  absl::Status ClearSeenMark(const std::string& id);

  // The provenance is that of the last attempt that began at step 0.
  absl::StatusOr<std::optional<RunRecord>> FindRun(const std::string& id) const;
  // As far back as the database has them. Never empty.
  absl::StatusOr<Lineage> ReadLineage(const RunRecord& run) const;
  // The run of that name, or else the only one whose id starts so.
  absl::StatusOr<RunRecord> ResolveRun(const std::string& id_or_prefix) const;
  // Oldest first.
  absl::StatusOr<std::vector<Attempt>> Attempts(const std::string& id) const;
  // These three are in the order of the metrics' names.
  absl::StatusOr<std::vector<EpisodeMetric>> EpisodeMetrics(
      const std::string& id) const;
  absl::StatusOr<std::vector<MetricSummary>> Summaries(
      const std::string& id) const;
  // Each curve, by step.
  absl::StatusOr<std::vector<StepMetric>> StepMetrics(
      const std::string& id) const;
  // One curve, or if it is longer than `points`, about that many means of a few
  // adjacent steps.
  absl::StatusOr<std::vector<StepMetric>> Sketch(const std::string& id,
                                                 const std::string& metric,
                                                 int points) const;
  // The last step of the training loss, or 0.
  absl::StatusOr<int64_t> LastStep(const std::string& id) const;
  // The runs that start from a run's weights.
  absl::StatusOr<std::vector<RunRecord>> Children(const std::string& id) const;
  // Those of the same stage and data, itself included, newest first.
  absl::StatusOr<std::vector<RunRecord>> RunsLike(const RunRecord& run) const;
  // Their values have six digits.
  absl::StatusOr<Arrays> RunArrays(const std::string& id) const;

  // An empty name removes the run's. A name is that of one run.
  absl::Status NameRun(const std::string& id, const std::string& name);
  absl::Status TagRun(const std::string& id, const std::string& tag,
                      bool has_it);
  struct Labels {
    std::string name;
    std::vector<std::string> tags;
  };
  absl::StatusOr<Labels> LabelsOf(const std::string& id) const;
  // With their cells. The caller names their descendants too.
  absl::Status DeleteRuns(std::span<const std::string> ids);

  // Gives a finished evaluation a cell in kSingleRuns, unless it has one in any
  // table. A new row's label starts with `title`, or else with the run's
  // summary.
  absl::Status AddSingleRun(const RunRecord& evaluation,
                            const std::string& title = "");

  // Replaces the experiment's table, and keeps its cells.
  absl::Status SaveTable(const std::string& experiment, const Table& table);
  // Replaces the record of the same cell, scale, variant, data fingerprint,
  // numerics version and seed, and any that was made without data. All seeds of
  // one recipe share the `trials` that chose it.
  absl::Status SaveCell(const CellRecord& cell,
                        std::span<const TrialRecord> trials = {});
  absl::StatusOr<std::vector<TrialRecord>> Trials(const CellRecord& cell) const;
  // Notes the recipe that each cell has now, whatever its seed. Records with
  // another become stale.
  absl::Status SavePlans(std::span<const CellRecord> cells);

  // The names of the stored tables, in order.
  absl::StatusOr<std::vector<std::string>> Experiments() const;
  absl::StatusOr<Table> LoadTable(const std::string& experiment) const;
  // Both in the order in which they were saved.
  absl::StatusOr<std::vector<CellRecord>> Cells(
      const std::string& experiment) const;
  absl::StatusOr<std::vector<CellRecord>> CellsUsing(
      const std::string& run_id) const;

  // Adds what another database holds. Of two records of one run, cell or table,
  // the same one is kept whichever file has it, so the order of merges does not
  // matter. A finished run with other weights stays too, under another id.
  absl::StatusOr<Merged> Merge(const std::filesystem::path& other);
  // The same for one run, without any cells or tables.
  absl::Status MergeRun(const std::filesystem::path& other,
                        const std::string& id);

  // Leaves what the tables need, in a form that reads the same, takes a tenth
  // of the room and cannot be added to. Curves keep every 20th step.
  absl::Status Compact();
  bool IsCompact() const;

  const std::filesystem::path& path() const { return database_.path(); }

  // Runs a user's SQL, if it is one statement that only reads.
  absl::StatusOr<QueryResult> Query(const std::string& sql) const {
    return database_.Query(sql);
  }

 private:
  explicit Tracker(Database database) : database_(std::move(database)) {}

  Database database_;
};

}  // namespace fsl

#endif  // FSL_TRACKING_TRACKER_H_
