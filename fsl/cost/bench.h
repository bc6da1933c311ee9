#ifndef FSL_COST_BENCH_H_
#define FSL_COST_BENCH_H_

#include <string>

#include "absl/status/statusor.h"
#include "fsl/cost/estimate.h"
#include "fsl/cost/workloads.h"

namespace fsl {

struct Speed {
  double seconds_per_step = 0;
  // Roughly, of the backbone, if its convolutions were direct ones.
  double operations = 0;
  Cost estimate;  // as --dry_run makes it
};

// On made-up images. The median, after those that warm up, of as many steps as
// begin within `seconds`.
absl::StatusOr<Speed> TimeWorkload(const Workload& workload,
                                   const std::string& device, double seconds);

// Float32 operations a second: on the CPU of multiply-adds alone, and on a GPU
// of a large matrix product.
double PeakRate(const std::string& device);

}  // namespace fsl

#endif  // FSL_COST_BENCH_H_
