#ifndef FSL_TRAIN_OBSERVER_H_
#define FSL_TRAIN_OBSERVER_H_

#include <cstdint>

#include "absl/status/status.h"
#include "fsl/tracking/records.h"

namespace fsl {

// Hears how a run goes, and can stop it.
class Observer {
 public:
  virtual ~Observer() = default;

  // The run's inputs are sound, and its work starts after `resumed_step`.
  virtual absl::Status Begin(int64_t resumed_step) = 0;
  virtual void Log(StepMetric point) = 0;
  // Makes the points so far durable.
  virtual absl::Status Flush() = 0;
  // The share `done` of the run is done. kCancelled asks it to stop.
  virtual absl::Status Advance(double done) = 0;
};

}  // namespace fsl

#endif  // FSL_TRAIN_OBSERVER_H_
