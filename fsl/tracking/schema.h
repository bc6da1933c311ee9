// The results database's tables, and the checks that a file has them.
// docs/database.md describes them.

#ifndef FSL_TRACKING_SCHEMA_H_
#define FSL_TRACKING_SCHEMA_H_

#include <filesystem>
#include <string_view>

#include "absl/status/statusor.h"
#include "fsl/tracking/database.h"

namespace fsl {

// The tables with a `run_id`, each before those that refer to it.
inline constexpr std::string_view kPartsOfARun[] = {
    "attempts",    "library_versions", "departures", "step_metrics",
    "run_metrics", "episode_metrics",  "arrays"};

// Both refuse a file that is foreign, corrupt or from a newer version, and
// leave it as it is.

// Creates what is missing (the folders, the file and the tables), and upgrades
// an older file. Any number of processes may do so together.
absl::StatusOr<Database> OpenResultsToWrite(const std::filesystem::path& path);

// kNotFound if there is no database yet. Changes nothing: an older file is
// upgraded in memory.
absl::StatusOr<Database> OpenResultsToRead(const std::filesystem::path& path);

// Whether Tracker::Compact made it.
bool HasCompactForm(const Database& database);

}  // namespace fsl

#endif  // FSL_TRACKING_SCHEMA_H_
