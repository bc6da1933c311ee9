// A config as a chain of runs: pre-training, training, evaluation.

#ifndef FSL_RUNNER_STAGES_H_
#define FSL_RUNNER_STAGES_H_

#include <cstdint>
#include <string>
#include <vector>

#include "fsl/packs/pack.h"
#include "fsl/proto/config.pb.h"
#include "fsl/tracking/records.h"

namespace fsl {

// Part of every run's id. Raise it with any change that alters results, so that
// old runs are not taken for new ones.
inline constexpr int kNumericsVersion = 1;

std::vector<Stage> Stages(const RunConfig& config);

// The part of `config` that the stage depends on, with its defaults written
// out.
RunConfig StageConfig(const RunConfig& config, Stage stage, const Pack& pack);

// The run of one stage, with its id, before it starts. `parent` is the finished
// run whose weights it takes, if any.
RunRecord DescribeRun(const RunConfig& config, Stage stage, const Pack& pack,
                      const RunRecord* parent);

// N, K and Q in training.
EpisodeConfig TrainingShape(const RunConfig& config);
// The ways and the images of each class that one training episode takes.
EpisodeConfig TrainingDemand(const RunConfig& config);
// All validation classes, one shot, and up to 15 queries.
EpisodeConfig PretrainValidationShape(const Pack& pack);
int64_t PretrainSteps(const PretrainConfig& config, const Pack& pack);
Split EvalSplit(const EvalConfig& config);
int64_t CountImages(const Pack& pack, Split split);

}  // namespace fsl

#endif  // FSL_RUNNER_STAGES_H_
