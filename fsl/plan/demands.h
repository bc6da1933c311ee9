// What a config asks for, once its fields' fallbacks are followed.

#ifndef FSL_PLAN_DEMANDS_H_
#define FSL_PLAN_DEMANDS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "fsl/base/random.h"
#include "fsl/objectives/objectives.h"
#include "fsl/packs/pack.h"
#include "fsl/proto/config.pb.h"

namespace fsl {

// N, K and Q in training.
EpisodeConfig TrainingShape(const RunConfig& config);
StepDemand TrainingDemand(const RunConfig& config);
// Whether training has anything to do.
bool Trains(const RunConfig& config);
// Whether the training stage looks at an image.
bool UsesTrainingClasses(const RunConfig& config);
const PretrainingEntry& EntryOf(const PretrainConfig& config);
// One shot, and up to 15 queries.
EpisodeConfig PretrainValidationShape(const PretrainConfig& config,
                                      const Pack& pack);
int64_t PretrainSteps(const PretrainConfig& config, const Pack& pack);
std::vector<PackClass> EvalClasses(const EvalConfig& config, const Pack& pack);
int64_t CountImages(const std::vector<PackClass>& classes);
// Inner steps in testing.
int TestSteps(const RunConfig& config);
bool HasWeightsFile(const RunConfig& config);
bool IsTiming(const RunConfig& config);

// The data set that the evaluation reads.
std::string TestDataset(const RunConfig& config);
// "train+test" if the config tests on a second data set, or else `train`.
std::string JoinIfTwoDatasets(const RunConfig& config, const std::string& train,
                              const std::string& test);
// Those two data sets' names, so joined.
std::string DataName(const RunConfig& config);

}  // namespace fsl

#endif  // FSL_PLAN_DEMANDS_H_
