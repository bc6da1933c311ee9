// A file is the line "fsl checkpoint VERSION DIGEST", then the message of
// checkpoint.proto. DIGEST is the Hasher's of the message's bytes.

#ifndef FSL_WEIGHTS_CHECKPOINT_H_
#define FSL_WEIGHTS_CHECKPOINT_H_

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/nn/model.h"

namespace fsl {

// All that training needs in order to go on. Random streams have no state.
struct Checkpoint {
  Model model;
  int64_t step = 0;
  Weights optimizer;
  // What validation has chosen so far; the accuracy is negative if nothing.
  Model best;
  int64_t best_step = 0;
  double best_accuracy = -1;
  // Of a finished run: the names of its training classes.
  std::set<std::string> classes;
  bool unknown_classes = false;  // it may have seen others too
  std::string config;            // a RunConfig as text
  // Of an unfinished evaluation: each metric's episodes so far.
  std::map<std::string, std::vector<double>> scores;
  // If set, the backbone is that of this file in the same folder, and is not
  // stored again.
  std::string backbone_file;
};

// Atomic: an interrupted save leaves the old file.
absl::Status SaveCheckpoint(const Checkpoint& checkpoint,
                            const std::filesystem::path& path);

bool IsCheckpoint(std::string_view start_of_file);

// Refuses a foreign, damaged or newer file.
absl::StatusOr<Checkpoint> LoadCheckpoint(const std::filesystem::path& path,
                                          at::Device device);

// Of the names, shapes and values of the weights and the statistics.
std::string WeightsHash(const Model& model);

}  // namespace fsl

#endif  // FSL_WEIGHTS_CHECKPOINT_H_
