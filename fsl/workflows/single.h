// Running one config outside any table.

#ifndef FSL_WORKFLOWS_SINGLE_H_
#define FSL_WORKFLOWS_SINGLE_H_

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/run/cells.h"
#include "fsl/run/runner.h"

namespace fsl {

// Refuses a field of the file's that has no effect.
absl::StatusOr<RunConfig> ReadConfigFile(const std::filesystem::path& file,
                                         const RunConfig& overrides);

// Runs as far as they got, and what the last one measured.
struct Outcome : Chain {
  std::vector<MetricSummary> metrics;
};

// Pre-trains if the file's config asks for it, trains and tests.
absl::StatusOr<Outcome> TrainConfigFile(const std::filesystem::path& file,
                                        const RunConfig& overrides,
                                        const Workspace& workspace);

// Tests a run's weights under its own config with `overrides`. An evaluation
// stands for the weights that it tested, and a pre-training is tested by
// nearest prototype.
absl::StatusOr<Outcome> EvaluateRun(const std::string& id_or_prefix,
                                    const RunConfig& overrides,
                                    const Workspace& workspace);

// The same for a file or folder of weights, or a Hugging Face id, which is
// first recorded as a run.
absl::StatusOr<Outcome> EvaluateWeights(const std::string& weights,
                                        const RunConfig& overrides,
                                        const Workspace& workspace);

// Makes all of TrainConfigFile's checks.
absl::StatusOr<OpenCell> OpenConfigFile(const std::filesystem::path& file,
                                        const RunConfig& overrides,
                                        const Workspace& workspace);

}  // namespace fsl

#endif  // FSL_WORKFLOWS_SINGLE_H_
