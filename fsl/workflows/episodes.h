// Scoring an evaluation's episodes in another program.

#ifndef FSL_WORKFLOWS_EPISODES_H_
#define FSL_WORKFLOWS_EPISODES_H_

#include <filesystem>
#include <functional>
#include <string>

#include "absl/status/statusor.h"
#include "fsl/run/workspace.h"

namespace fsl {

// Gives `write` CSV with a row for each image of each episode. Its `image` is a
// place in the NumPy array that goes to `images`. `views` gets the supports as
// the learner saw them. Either may be empty.
absl::Status ExportEpisodes(
    const std::string& run, const std::filesystem::path& images,
    const std::filesystem::path& views, const Workspace& workspace,
    const std::function<void(const std::string&)>& write);

struct ImportOfScores {
  std::string method;
  bool replaces = false;
  bool met_views = false;  // the exported ones
  bool may_have_seen_test_classes = false;
};

// Stores a CSV file's accuracies as evaluations, one for each run
// and seed that it names, and gives them a row in each table that uses the run.
// Stores nothing unless all of the file is sound, and says what it stored.
absl::StatusOr<std::string> ImportEpisodes(const std::filesystem::path& file,
                                           const ImportOfScores& options,
                                           const Workspace& workspace);

}  // namespace fsl

#endif  // FSL_WORKFLOWS_EPISODES_H_
