// The one training loop, for pre-training and for every objective.

#ifndef FSL_TRAIN_TRAINER_H_
#define FSL_TRAIN_TRAINER_H_

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>

#include "absl/status/statusor.h"
#include "fsl/objectives/objective.h"
#include "fsl/proto/config.pb.h"
#include "fsl/train/observer.h"
#include "fsl/weights/checkpoint.h"

namespace fsl {

struct Training {
  const Objective& objective;
  const Loader& loader;
  OptimizerConfig optimizer;
  RandomKey key;
  int64_t steps = 0;
  // How many times to call `validate`, which gives an accuracy.
  int validations = 0;
  std::function<absl::StatusOr<double>(const Model&, int64_t step)> validate;
  // Where the state goes after each `save_interval`, and when the run stops
  // early. If empty, nowhere.
  std::filesystem::path resume_file;
  // How many times to call `monitor`, which can only look.
  int monitors = 0;
  std::function<absl::Status(const Model&, int64_t step)> monitor;
  // Now and then, log how hard each of several loss terms pulls the backbone.
  bool logs_term_gradients = true;
  std::chrono::seconds save_interval{};
  bool validates_start = false;  // besides, if there are any validations
};

// Goes on from `state` to the last step, and returns the model that validation
// chose, with its step. A loss that diverges gives kAborted.
absl::StatusOr<Checkpoint> Train(const Training& training, Checkpoint state,
                                 Observer& observer);

}  // namespace fsl

#endif  // FSL_TRAIN_TRAINER_H_
