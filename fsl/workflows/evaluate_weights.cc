#include "fsl/base/log.h"
#include "fsl/base/status.h"
#include "fsl/config/text.h"
#include "fsl/plan/stages.h"
#include "fsl/tracking/identity.h"
#include "fsl/workflows/loaded_model.h"
#include "fsl/workflows/single.h"

namespace fsl {

absl::StatusOr<Outcome> EvaluateWeights(const std::string& weights,
                                        const RunConfig& overrides,
                                        const Workspace& workspace) {
  RunConfig network, test = overrides;
  if (test.has_input()) network.mutable_input()->Swap(test.mutable_input());
  if (test.has_backbone())
    network.mutable_backbone()->Swap(test.mutable_backbone());
  if (test.has_learner())
    network.mutable_learner()->Swap(test.mutable_learner());
  if (!test.has_dataset() && !test.eval().has_dataset())
    return InputError(
        weights, " is no run, so name the data to test it on with --dataset.");
  FSL_ASSIGN_OR_RETURN(const LoadedModel loaded,
                       LoadModel({weights, network}, workspace));
  for (const std::string& note : loaded.notes) Inform(note);

  // Like a pre-training from a file, but it keeps the learner and its head.
  RunConfig config = loaded.config;
  config.clear_eval();
  config.set_dataset(TestDataset(test));
  const std::string hash = WeightsHash(loaded.checkpoint.model);
  config.mutable_pretrain()->set_weights(weights);
  config.mutable_pretrain()->set_weights_digest(hash);
  FSL_ASSIGN_OR_RETURN(
      const Pack pack,
      OpenAs(config.input(), workspace.data_dir, config.dataset()));
  RunRecord run = DescribeRun(config, Stage::kPretrain, pack, nullptr);
  RunConfig stored = StageConfig(config, Stage::kEval, pack);
  stored.clear_eval();
  *stored.mutable_pretrain() = config.pretrain();
  run.config = ToText(stored);
  run.id = RunId(run);
  run.provenance = workspace.machine;
  FSL_ASSIGN_OR_RETURN(Tracker tracker, Tracker::Open(workspace.database));
  FSL_RETURN_IF_ERROR(SaveCheckpoint(loaded.checkpoint,
                                     workspace.store().Finished(run.id, hash)));
  FSL_ASSIGN_OR_RETURN(const auto earlier, tracker.FindRun(run.id));
  if (!earlier || earlier->status != RunStatus::kDone) {
    FSL_RETURN_IF_ERROR(tracker.BeginRun(run, 0));
    FSL_RETURN_IF_ERROR(tracker.EndRun(
        run.id,
        {.weights_hash = hash, .selected_step = loaded.checkpoint.step}));
  }
  return EvaluateRun(run.id, test, workspace);
}

}  // namespace fsl
