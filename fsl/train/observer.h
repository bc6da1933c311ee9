#ifndef FSL_TRAIN_OBSERVER_H_
#define FSL_TRAIN_OBSERVER_H_

#include <cstdint>

#include "absl/status/status.h"
#include "fsl/tracking/records.h"

namespace fsl {

// Hears how a run goes, and can stop it. This one does neither.
class Observer {
 public:
  virtual ~Observer() = default;

  // The run's inputs are sound, and its work starts after `resumed_step`.
  virtual absl::Status Begin(int64_t /*resumed_step*/) {
    return absl::OkStatus();
  }
  // NOLINTNEXTLINE(performance-unnecessary-value-param): others keep it.
  virtual void Log(StepMetric /*point*/) {}
  // Makes the points so far durable.
  virtual absl::Status Flush() { return absl::OkStatus(); }
  // The share `done` of the run is done. kCancelled asks it to stop.
  virtual absl::Status Advance(double /*done*/) { return absl::OkStatus(); }
};

}  // namespace fsl

#endif  // FSL_TRAIN_OBSERVER_H_
