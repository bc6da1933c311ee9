// A config together with the files that it names.

#ifndef FSL_RUN_INPUTS_H_
#define FSL_RUN_INPUTS_H_

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"
#include "fsl/packs/pack.h"
#include "fsl/proto/config.pb.h"
#include "fsl/tracking/records.h"

namespace fsl {

struct Inputs {
  const Pack& pack(Stage stage) const {
    return stage == Stage::kEval ? test : train;
  }

  // With the input's size, and the digest of any pretrained file, filled in.
  RunConfig config;
  Pack train;
  Pack test;
  bool may_have_seen_test_classes = false;
};

// A data set with the classes that `input` gives it.
absl::StatusOr<Pack> OpenAs(const InputConfig& input,
                            const std::filesystem::path& data_dir,
                            const std::string& name);

// A config that names no kind of backbone takes the backbone and the input of
// its weights, under its own settings.
absl::StatusOr<RunConfig> WithStatedNetwork(const RunConfig& config);

// `config`, with the shipped weights in place of the very pre-training that
// made them, if `train` has all of their training classes.
absl::StatusOr<RunConfig> WithShippedWeights(RunConfig config,
                                             const Pack& train);

// Opens the data and any pretrained file, and checks that they serve every
// stage. A missing data set is kNotFound.
absl::StatusOr<Inputs> OpenInputs(const RunConfig& config,
                                  const std::filesystem::path& data_dir);

// The same without checking the pixels, for those who will not use them.
absl::StatusOr<Inputs> PeekInputs(const RunConfig& config,
                                  const std::filesystem::path& data_dir);

// The name of the data set that has a run's fingerprint, or else the name that
// the run recorded.
std::string DatasetOf(const RunRecord& run,
                      const std::filesystem::path& data_dir);

}  // namespace fsl

#endif  // FSL_RUN_INPUTS_H_
