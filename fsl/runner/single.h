// Running one config outside any table. Both print the runs' ids and results.

#ifndef FSL_RUNNER_SINGLE_H_
#define FSL_RUNNER_SINGLE_H_

#include <filesystem>
#include <ostream>
#include <string>

#include "absl/status/status.h"
#include "fsl/runner/runner.h"

namespace fsl {

// Pre-trains if the file's config asks for it, trains and tests.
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
