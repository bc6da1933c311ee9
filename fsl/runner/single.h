// Running one config outside any table.

#ifndef FSL_RUNNER_SINGLE_H_
#define FSL_RUNNER_SINGLE_H_

#include <filesystem>
#include <ostream>
#include <string>

#include "absl/status/status.h"
#include "fsl/runner/runner.h"

namespace fsl {

// Refuses a field of the file's that has no effect.
absl::StatusOr<RunConfig> ReadConfigFile(const std::filesystem::path& file,
                                         const RunConfig& overrides);

// Pre-trains if the file's config asks for it, trains and tests. Like the next,
// it prints the runs' ids and results.
absl::Status TrainConfigFile(const std::filesystem::path& file,
                             const RunConfig& overrides,
                             const Workspace& workspace, std::ostream& out);

// Tests a run's weights under its own config with `overrides`. An evaluation
// stands for the weights that it tested, and a pre-training is tested by
// nearest prototype.
absl::Status EvaluateRun(const std::string& id_or_prefix,
                         const RunConfig& overrides, const Workspace& workspace,
                         std::ostream& out);

}  // namespace fsl

#endif  // FSL_RUNNER_SINGLE_H_
