#include "fsl/train/timing.h"

#include <chrono>
#include <vector>

#include "fsl/base/status.h"

namespace fsl {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kStepsInEpoch = 100;

// Notes when each step ends, and drops the curves.
class Stopwatch : public Observer {
 public:
  explicit Stopwatch(Observer& listener) : listener_(listener) {}

  absl::Status Advance(double done) override {
    ends_.push_back(Clock::now());
    return listener_.Advance(done);
  }

  const std::vector<Clock::time_point>& ends() const { return ends_; }

 private:
  Observer& listener_;
  std::vector<Clock::time_point> ends_;
};

}  // namespace

absl::StatusOr<EpisodeMetric> TimeSteps(Training training, const Model& start,
                                        Observer& observer) {
  // A GPU's second step still checks its graphs.
  const size_t warm_up = start.weights.begin()->second.is_cpu() ? 1 : 2;
  training.steps += warm_up;
  training.logs_term_gradients = false;
  Stopwatch watch(observer);
  FSL_RETURN_IF_ERROR(Train(training, {start}, watch).status());
  EpisodeMetric times{"epoch_time", "minutes"};
  for (size_t i = warm_up; i < watch.ends().size(); ++i) {
    const std::chrono::duration<double, std::ratio<60>> step =
        watch.ends()[i] - watch.ends()[i - 1];
    times.values.push_back(kStepsInEpoch * step.count());
  }
  return times;
}

}  // namespace fsl
