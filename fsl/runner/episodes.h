// Scoring an evaluation's episodes in another program.

#ifndef FSL_RUNNER_EPISODES_H_
#define FSL_RUNNER_EPISODES_H_

#include <filesystem>
#include <ostream>
#include <string>

#include "absl/status/status.h"
#include "fsl/runner/workspace.h"

namespace fsl {

// Writes CSV with a row for each image of each episode. Its `image` is a place
// in the NumPy array that goes to `images`, unless that is empty.
absl::Status ExportEpisodes(const std::string& run,
                            const std::filesystem::path& images,
                            const Workspace& workspace, std::ostream& out);

// Stores a CSV file's accuracies as evaluations by `method`, one for each run
// and seed that it names, and gives them a row in each table that uses the run.
// Stores nothing unless all of the file is sound.
absl::Status ImportEpisodes(const std::filesystem::path& file,
                            const std::string& method,
                            const Workspace& workspace, std::ostream& out);

}  // namespace fsl

#endif  // FSL_RUNNER_EPISODES_H_
