#ifndef FSL_RUN_RECORDER_H_
#define FSL_RUN_RECORDER_H_

#include <vector>

#include "absl/time/clock.h"
#include "fsl/run/progress.h"
#include "fsl/run/workspace.h"
#include "fsl/tracking/tracker.h"
#include "fsl/train/observer.h"

namespace fsl {

// Passes a run's news on to the database and the log, while the lease lasts.
class Recorder : public Observer {
 public:
  Recorder(const RunRecord& run, const Lease& lease, const Workspace& workspace,
           Tracker& tracker, Progress& progress)
      : run_(run),
        lease_(lease),
        workspace_(workspace),
        tracker_(tracker),
        progress_(progress) {}

  absl::Status Begin(int64_t resumed_step) override;
  void Log(StepMetric point) override { points_.push_back(std::move(point)); }
  absl::Status Flush() override { return Write(Database::Patience::kEndless); }
  absl::Status Advance(double done) override;

  absl::Status End(const absl::StatusOr<RunOutcome>& result);

 private:
  absl::Status Write(Database::Patience patience);

  const RunRecord& run_;
  const Lease& lease_;
  const Workspace& workspace_;
  Tracker& tracker_;
  Progress& progress_;
  bool begun_ = false;
  std::vector<StepMetric> points_;
  absl::Time started_ = absl::Now();
  absl::Time written_ = started_;
};

}  // namespace fsl

#endif  // FSL_RUN_RECORDER_H_
