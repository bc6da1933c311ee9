#ifndef FSL_TRACKING_SINGLE_RUNS_H_
#define FSL_TRACKING_SINGLE_RUNS_H_

#include "fsl/tracking/database.h"

namespace fsl {

// Tracker::AddSingleRun for every evaluation, within a transaction.
absl::Status AddAllSingleRuns(Database& database);

}  // namespace fsl

#endif  // FSL_TRACKING_SINGLE_RUNS_H_
