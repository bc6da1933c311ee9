#include "fsl/runner/inputs.h"

#include <set>

#include "fsl/base/status.h"
#include "fsl/packs/catalog.h"
#include "fsl/runner/checks.h"
#include "fsl/runner/execute.h"
#include "fsl/runner/stages.h"

namespace fsl {
namespace {

absl::Status CheckSameColours(const RunConfig& config,
                              const RunConfig& stated) {
  const InputConfig &ours = config.input(), &theirs = stated.input();
  if (!stated.has_input() || (ours.normalization() == theirs.normalization() &&
                              ours.bgr() == theirs.bgr()))
    return absl::OkStatus();
  return InputError(config.pretrain().weights(),
                    " expects other colours. Set input { normalization: ",
                    InputConfig::Normalization_Name(theirs.normalization()),
                    " bgr: ", theirs.bgr() ? "true" : "false", " }.");
}

}  // namespace

absl::StatusOr<Inputs> OpenInputs(RunConfig config,
                                  const std::filesystem::path& data_dir) {
  FSL_ASSIGN_OR_RETURN(const Pack train,
                       OpenDataset(data_dir, config.dataset()));
  FSL_ASSIGN_OR_RETURN(const Pack test,
                       OpenDataset(data_dir, TestDataset(config)));
  if (config.input().size() == 0)
    config.mutable_input()->set_size(train.info().size);
  Inputs inputs{config, train, test};
  for (const Stage stage : Stages(config)) {
    FSL_RETURN_IF_ERROR(CheckData(config, stage, inputs.pack(stage)));
  }
  std::set<std::string> trained;
  for (const PackClass& c : train.Classes(Split::kTrain))
    trained.insert(c.name);
  FSL_RETURN_IF_ERROR(CheckUnseen(config, test, trained));
  if (HasGivenWeights(config)) {
    FSL_ASSIGN_OR_RETURN(const GivenFacts given, ExamineGivenWeights(config));
    FSL_RETURN_IF_ERROR(CheckUnseen(config, test, given.classes));
    FSL_RETURN_IF_ERROR(CheckSameColours(config, given.config));
    inputs.config.mutable_pretrain()->set_weights_digest(given.digest);
  }
  return inputs;
}

std::string DatasetOf(const RunRecord& run,
                      const std::filesystem::path& data_dir) {
  std::vector<std::string> names = DatasetNames(data_dir);
  names.insert(names.begin(), run.dataset);
  for (const std::string& name : names) {
    const absl::StatusOr<Pack> pack = OpenDataset(data_dir, name);
    if (pack.ok() && pack->info().fingerprint == run.data_fingerprint)
      return name;
  }
  return run.dataset;
}

}  // namespace fsl
