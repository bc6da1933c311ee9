#ifndef FSL_WORKFLOWS_PUBLISH_H_
#define FSL_WORKFLOWS_PUBLISH_H_

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace fsl {

struct Publication {
  std::filesystem::path database;  // need not exist, if the record does
  std::filesystem::path folder;
  std::filesystem::path page;  // see FillPage; may be empty
  std::filesystem::path gnuplot;
};

// Adds the database's cells to the folder's record, and rewrites all that
// follows from it. Gives the files written. On an error, all stay as they were.
absl::StatusOr<std::vector<std::string>> Publish(const Publication& asked);

}  // namespace fsl

#endif  // FSL_WORKFLOWS_PUBLISH_H_
