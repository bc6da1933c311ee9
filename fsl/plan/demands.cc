#include "fsl/plan/demands.h"

#include <algorithm>
#include <cmath>

namespace fsl {

EpisodeConfig TrainingShape(const RunConfig& config) {
  EpisodeConfig shape = config.episode();
  const TrainConfig& train = config.train();
  if (train.ways() > 0) shape.set_ways(train.ways());
  if (train.shots() > 0) shape.set_shots(train.shots());
  if (train.queries() > 0) shape.set_queries(train.queries());
  return shape;
}

StepDemand TrainingDemand(const RunConfig& config) {
  return EntryOf(config.objective())
      .demand(config.objective(), TrainingShape(config));
}

bool Trains(const RunConfig& config) {
  return EntryOf(config.learner()).trains ||
         EntryOf(config.objective()).ignores_learner;
}

bool UsesTrainingClasses(const RunConfig& config) {
  return (Trains(config) && config.train().steps() > 0) ||
         EntryOf(config.learner()).base_classes != LearnerEntry::kNothing;
}

const PretrainingEntry& EntryOf(const PretrainConfig& config) {
  return RegisteredPretraining::All().at(config.objective());
}

EpisodeConfig PretrainValidationShape(const PretrainConfig& config,
                                      const Pack& pack) {
  const std::vector<PackClass> classes = pack.Classes(Split::kVal);
  EpisodeConfig shape;
  int ways = classes.size();
  if (config.validation_ways() > 0)
    ways = std::min(ways, config.validation_ways());
  shape.set_ways(std::max(ways, 2));
  for (const PackClass& c : classes) {
    shape.set_queries(std::clamp<int64_t>(c.count - 1, 1, shape.queries()));
  }
  return shape;
}

int64_t PretrainSteps(const PretrainConfig& config, const Pack& pack) {
  return std::ceil(config.epochs() * CountImages(pack.Classes(Split::kTrain)) /
                   config.batch_size());
}

std::vector<PackClass> EvalClasses(const EvalConfig& config, const Pack& pack) {
  if (config.split() == EvalConfig::ALL) return pack.info().classes;
  return pack.Classes(config.split() == EvalConfig::VAL ? Split::kVal
                                                        : Split::kTest);
}

int64_t CountImages(const std::vector<PackClass>& classes) {
  int64_t images = 0;
  for (const PackClass& c : classes) images += c.count;
  return images;
}

int TestSteps(const RunConfig& config) {
  const InnerLoopConfig& loop = config.learner().inner_loop();
  return loop.test_steps() < 0 ? loop.steps() : loop.test_steps();
}

bool HasWeightsFile(const RunConfig& config) {
  return !config.pretrain().weights().empty();
}

bool IsTiming(const RunConfig& config) {
  return config.eval().kind() == EvalConfig::TIMING;
}

std::string TestDataset(const RunConfig& config) {
  return IsTiming(config) || config.eval().dataset().empty()
             ? config.dataset()
             : config.eval().dataset();
}

std::string JoinIfTwoDatasets(const RunConfig& config, const std::string& train,
                              const std::string& test) {
  return TestDataset(config) == config.dataset() ? train : train + "+" + test;
}

std::string DataName(const RunConfig& config) {
  return JoinIfTwoDatasets(config, config.dataset(), TestDataset(config));
}

}  // namespace fsl
