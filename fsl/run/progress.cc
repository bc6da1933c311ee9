#include "fsl/run/progress.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "fsl/base/log.h"

namespace fsl {

std::string Roughly(absl::Duration time) {
  const double seconds = absl::ToDoubleSeconds(time);
  if (seconds < 100) return absl::StrFormat("%.0f s", seconds);
  if (seconds < 100 * 60) return absl::StrFormat("%.0f min", seconds / 60);
  if (seconds < 100 * 3600) return absl::StrFormat("%.1f h", seconds / 3600);
  return absl::StrFormat("%.0f days", seconds / (24 * 3600));
}

void Progress::Start(std::string what, double work, bool resumed) {
  what_ = std::move(what);
  work_ = work;
  done_ = 0;
  resuming_ = resumed;
  planned_ = std::max(planned_, work);
  logged_ = absl::Now();
  if (started_ > logged_) {
    started_ = logged_;
    Log("started");
  }
}

void Progress::Advance(double done) {
  planned_ -= (done - done_) * work_;
  if (!std::exchange(resuming_, false)) spent_ += (done - done_) * work_;
  done_ = done;
  const absl::Time now = absl::Now();
  // Long jobs speak less often.
  const absl::Duration quiet =
      std::clamp((now - started_) / 30, absl::Seconds(5), absl::Minutes(5));
  if (now - logged_ > quiet) Log(absl::StrFormat("%.0f%%", 100 * done));
}

void Progress::Finish(const std::string& outcome) {
  planned_ -= (1 - done_) * work_;
  Log(outcome);
}

void Progress::Log(const std::string& state) {
  logged_ = absl::Now();
  std::string times;
  if (spent_ > 0) {
    const absl::Duration elapsed = logged_ - started_;
    times =
        absl::StrFormat(" (%s spent, about %s left)", Roughly(elapsed),
                        Roughly(elapsed * (std::max(planned_, 0.0) / spent_)));
  }
  Inform(what_ + ": " + state + times);
}

}  // namespace fsl
