#ifndef FSL_REPORT_RUN_LIST_H_
#define FSL_REPORT_RUN_LIST_H_

#include <map>
#include <span>
#include <string>
#include <vector>

#include "fsl/tracking/tracker.h"

namespace fsl {

// Whatever is empty leaves nothing out.
struct RunFilter {
  std::string stage, status, tag;
  std::string text;  // in any column
  // A column; after a minus, from the highest. Runs without a value come last.
  std::string sort;
  size_t limit = 0;
};

// What `fsl runs` shows.
absl::StatusOr<QueryResult> ListRuns(const Tracker& tracker,
                                     const RunFilter& filter);

// A run's settings by their paths, and those of its ancestors where it has
// none.
using RunSettings = std::map<std::string, std::string>;
void AddSettings(const std::string& config, RunSettings& settings);
// For each run, its settings that not all of them share, without the training
// seed.
std::vector<std::string> TellApart(std::span<const RunSettings* const> runs);

}  // namespace fsl

#endif  // FSL_REPORT_RUN_LIST_H_
