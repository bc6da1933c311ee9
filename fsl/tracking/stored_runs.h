// From rows to the records of runs. Tracker documents what they give.

#ifndef FSL_TRACKING_STORED_RUNS_H_
#define FSL_TRACKING_STORED_RUNS_H_

#include <optional>
#include <string>
#include <vector>

#include "fsl/tracking/database.h"
#include "fsl/tracking/records.h"

namespace fsl {

absl::StatusOr<std::vector<Attempt>> SelectAttempts(const Database& database,
                                                    const std::string& id);
absl::StatusOr<std::optional<RunRecord>> SelectRun(const Database& database,
                                                   const std::string& id);
absl::StatusOr<std::vector<RunRecord>> SelectRuns(const Database& database,
                                                  std::string_view sql_for_ids,
                                                  Parameters parameters);
absl::StatusOr<Lineage> SelectLineage(const Database& database,
                                      const RunRecord& run);

absl::Status InsertCell(Database& database, const CellRecord& cell);

}  // namespace fsl

#endif  // FSL_TRACKING_STORED_RUNS_H_
