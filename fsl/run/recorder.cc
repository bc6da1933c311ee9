#include "fsl/run/recorder.h"

#include "fsl/base/status.h"

namespace fsl {
namespace {

constexpr absl::Duration kWriteInterval = absl::Seconds(10);

}  // namespace

absl::Status Recorder::Begin(int64_t resumed_step) {
  FSL_RETURN_IF_ERROR(tracker_.BeginRun(run_, resumed_step));
  begun_ = true;
  return absl::OkStatus();
}

absl::Status Recorder::Advance(double done) {
  progress_.Advance(done);
  FSL_RETURN_IF_ERROR(workspace_.CheckNotStopped());
  if (absl::Now() - written_ < kWriteInterval) return absl::OkStatus();
  // While another program has the database, the points can wait here.
  const absl::Status status = Write(Database::Patience::kBrief);
  return absl::IsUnavailable(status) ? absl::OkStatus() : status;
}

absl::Status Recorder::End(const absl::StatusOr<RunOutcome>& result) {
  if (!begun_ && !absl::IsAborted(result.status())) return absl::OkStatus();
  if (!begun_) FSL_RETURN_IF_ERROR(Begin(0));
  // A full disk stops a run, but is no failure of its method.
  RunOutcome outcome = result.value_or(
      RunOutcome{absl::IsAborted(result.status()) ? RunStatus::kFailed
                                                  : RunStatus::kInterrupted,
                 std::string(result.status().message())});
  outcome.seconds = absl::ToDoubleSeconds(absl::Now() - started_);
  FSL_RETURN_IF_ERROR(Flush());
  return tracker_.EndRun(run_.id, outcome);
}

absl::Status Recorder::Write(Database::Patience patience) {
  written_ = absl::Now();
  FSL_RETURN_IF_ERROR(lease_.Check());
  if (points_.empty()) return absl::OkStatus();
  FSL_RETURN_IF_ERROR(tracker_.LogSteps(run_.id, points_, patience));
  points_.clear();
  return absl::OkStatus();
}

}  // namespace fsl
