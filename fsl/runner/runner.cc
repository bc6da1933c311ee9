#include "fsl/runner/runner.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "fsl/base/status.h"
#include "fsl/runner/stages.h"
#include "fsl/runner/work.h"
#include "fsl/tracking/statistics.h"

namespace fsl {
namespace {

constexpr absl::Duration kFlushInterval = absl::Seconds(10);

// Passes a run's news on to the database and the log.
class Recorder : public Observer {
 public:
  Recorder(RunRecord run, Tracker& tracker, Progress& progress,
           const std::atomic<bool>* stop)
      : run_(std::move(run)),
        tracker_(tracker),
        progress_(progress),
        stop_(stop) {}

  absl::Status Begin(int64_t resumed_step) override {
    FSL_RETURN_IF_ERROR(tracker_.BeginRun(run_, resumed_step));
    begun_ = true;
    return absl::OkStatus();
  }

  void Log(StepMetric point) override { points_.push_back(std::move(point)); }

  absl::Status Flush() override {
    flushed_ = absl::Now();
    if (points_.empty()) return absl::OkStatus();
    FSL_RETURN_IF_ERROR(tracker_.LogSteps(run_.id, points_));
    points_.clear();
    return absl::OkStatus();
  }

  absl::Status Advance(double done) override {
    progress_.Advance(done);
    if (stop_ != nullptr && *stop_) {
      return absl::CancelledError(
          "interrupted. The same command goes on from here.");
    }
    return absl::Now() - flushed_ > kFlushInterval ? Flush() : absl::OkStatus();
  }

  absl::Status End(const absl::StatusOr<RunOutcome>& result) {
    if (!begun_ && !absl::IsAborted(result.status())) return absl::OkStatus();
    if (!begun_) FSL_RETURN_IF_ERROR(Begin(0));
    RunOutcome outcome = result.value_or(
        RunOutcome{absl::IsCancelled(result.status()) ? RunStatus::kInterrupted
                                                      : RunStatus::kFailed,
                   std::string(result.status().message())});
    outcome.seconds = absl::ToDoubleSeconds(absl::Now() - started_);
    FSL_RETURN_IF_ERROR(Flush());
    return tracker_.EndRun(run_.id, outcome);
  }

 private:
  RunRecord run_;
  Tracker& tracker_;
  Progress& progress_;
  const std::atomic<bool>* stop_;
  bool begun_ = false;
  std::vector<StepMetric> points_;
  absl::Time started_ = absl::Now();
  absl::Time flushed_ = started_;
};

double Work(const RunConfig& config, Stage stage, const Pack& pack) {
  const RunConfig own = StageConfig(config, stage, pack);
  return WorkPerImage(own) * ImagePasses(own, stage, pack);
}

std::string InWords(const absl::StatusOr<RunOutcome>& result) {
  if (absl::IsAborted(result.status()))
    return absl::StrCat("failed: ", result.status().message());
  if (!result.ok()) return "stopped";
  if (result->episodes.empty()) return "done";
  const Estimate first = MeanWithInterval(result->episodes[0].values);
  return absl::StrFormat("%.2f ± %.2f", first.mean, first.ci95);
}

}  // namespace

absl::Status Runner::Expect(const Inputs& inputs) {
  FSL_ASSIGN_OR_RETURN(const auto chain,
                       Survey(inputs, &tracker_, workspace_.store()));
  for (const Link& link : chain) {
    if (!link.done && expected_.insert(link.run.id).second) {
      progress_.Plan(
          Work(inputs.config, link.run.stage, inputs.pack(link.run.stage)));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Chain> Runner::RunAll(const Inputs& inputs,
                                     const std::string& label) {
  while (true) {
    // Each finished run's weights settle the id of the next.
    FSL_ASSIGN_OR_RETURN(const auto links,
                         Survey(inputs, &tracker_, workspace_.store()));
    Chain chain;
    for (const Link& link : links) {
      chain.runs.push_back(link.run);
      if (!link.done) break;
    }
    const size_t last = chain.runs.size() - 1;
    if (links[last].done) return chain;

    const RunRecord& run = chain.runs[last];
    absl::Status& status = failures_[run.id];
    if (status.ok()) {
      status = RunOne(inputs.config, run.stage, inputs.pack(run.stage),
                      last == 0 ? nullptr : &chain.runs[last - 1], label);
    }
    if (absl::IsAborted(status)) {
      chain.failure = Within(Name(run.stage), status);
      return chain;
    }
    FSL_RETURN_IF_ERROR(std::exchange(status, absl::OkStatus()));
  }
}

absl::Status Runner::RunOne(const RunConfig& config, Stage stage,
                            const Pack& pack, const RunRecord* parent,
                            const std::string& label) {
  RunRecord run = DescribeRun(config, stage, pack, parent);
  run.provenance = workspace_.machine;
  const Store store = workspace_.store();
  FSL_ASSIGN_OR_RETURN(const auto earlier, tracker_.FindRun(run.id));
  const Job job{.id = run.id,
                .stage = stage,
                .config = StageConfig(config, stage, pack),
                .pack = pack,
                .store = store,
                .parent_checkpoint =
                    parent == nullptr
                        ? ""
                        : store.Finished(parent->id, parent->weights_hash),
                .resume = earlier.has_value() &&
                          std::filesystem::exists(store.Unfinished(run.id)),
                .device = workspace_.machine.device};

  const bool scratch = stage == Stage::kTrain && parent == nullptr;
  progress_.Start(
      absl::StrCat(label, ", ", Name(stage), scratch ? " from scratch" : ""),
      Work(config, stage, pack), job.resume);
  Recorder recorder(run, tracker_, progress_, workspace_.stop);
  const absl::StatusOr<RunOutcome> result = Execute(job, recorder);
  FSL_RETURN_IF_ERROR(recorder.End(result));
  progress_.Finish(InWords(result));
  if (result.ok()) std::filesystem::remove(store.Unfinished(run.id));
  return result.status();
}

}  // namespace fsl
