#ifndef FSL_TRACKING_GAPS_H_
#define FSL_TRACKING_GAPS_H_

#include "absl/status/status.h"
#include "fsl/tracking/database.h"

namespace fsl {

// Works out what schema version 1 did not store, for each run and finished cell
// whose whole chain is in the database. A cluster's job has only its own run,
// so its gaps last until a merge. Call it within a transaction.
absl::Status FillGaps(Database& database);

}  // namespace fsl

#endif  // FSL_TRACKING_GAPS_H_
