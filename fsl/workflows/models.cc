#include "fsl/workflows/models.h"

#include "fsl/analysis/lineage.h"
#include "fsl/base/process.h"
#include "fsl/base/status.h"
#include "fsl/config/fields.h"
#include "fsl/config/text.h"
#include "fsl/learners/learner.h"
#include "fsl/plan/checks.h"
#include "fsl/run/jobs.h"
#include "fsl/weights/model_folder.h"
#include "fsl/weights/pretrained.h"
#include "fsl/weights/shipped.h"
#include "fsl/workflows/loaded_model.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

absl::StatusOr<Pretrained> ReadModel(const std::string& model,
                                     const Workspace& workspace) {
  if (!NamesARun(model, workspace)) {
    FSL_ASSIGN_OR_RETURN(Pretrained given, ReadPretrained(model));
    if (!given.checkpoint.config.empty()) return given;
    return InputError(model,
                      " does not say what network it is for. Name its run.");
  }
  if (!fs::exists(workspace.database))
    return InputError(
        model, " is no file, no Hugging Face id (OWNER/NAME) and no run of ",
        workspace.database.string(), ". Check its name.");
  FSL_ASSIGN_OR_RETURN(const Tracker tracker,
                       Tracker::OpenReadOnly(workspace.database));
  FSL_ASSIGN_OR_RETURN(const RunRecord run, ResolveWeights(tracker, model));
  FSL_ASSIGN_OR_RETURN(
      Pretrained given,
      ReadPretrained(workspace.store().Finished(run.id, run.weights_hash)));
  given.checkpoint.config = run.config;
  return given;
}

}  // namespace

bool NamesARun(const std::string& model, const Workspace& workspace) {
  std::error_code absent;
  if (model == kShippedConv4 || fs::is_regular_file(model, absent) ||
      model.find('/') != model.npos)
    return false;
  const absl::StatusOr<Tracker> tracker =
      Tracker::OpenReadOnly(workspace.database);
  return (tracker.ok() && tracker->ResolveRun(model).ok()) ||
         (!fs::exists(model, absent) && !HasWeightsExtension(model));
}

absl::StatusOr<LoadedModel> LoadModel(const ModelChoice& choice,
                                      const Workspace& workspace) {
  FSL_ASSIGN_OR_RETURN(Pretrained given, ReadModel(choice.model, workspace));
  Checkpoint& checkpoint = given.checkpoint;
  RunConfig config;
  FSL_RETURN_IF_ERROR(ParseText(checkpoint.config, choice.model, config));
  for (const auto& [path, value] : SetFields(choice.overrides)) {
    if (!path.starts_with("input.") && !path.starts_with("backbone.") &&
        !path.starts_with("learner."))
      return InputError(
          "--set: ", path,
          " has no effect here. Give input, backbone or learner.");
  }
  const LearnerConfig trained = config.learner();
  Override(choice.overrides, config);
  if (!given.normalization_note.empty() &&
      !choice.overrides.input().has_normalization())
    given.notes.push_back(given.normalization_note);
  const PretrainConfig recipe = config.pretrain();
  const bool only_pretrained =
      !config.has_train() && recipe.epochs() > 0 && recipe.weights().empty();
  config.clear_dataset();
  config.clear_objective();
  config.clear_pretrain();
  config.clear_train();
  config.mutable_backbone()->clear_frozen();
  RunConfig of_runs = choice.overrides;
  of_runs.mutable_input()->clear_photo();
  FSL_RETURN_IF_ERROR(Within("--set", CheckApplies(of_runs, {&config, 1})));
  FSL_RETURN_IF_ERROR(Within(choice.model, CheckConfig(config)));
  FSL_RETURN_IF_ERROR(
      Within(choice.model, CheckReplaces(trained, config.learner())));
  if (const BackboneConfig& b = config.backbone();
      b.kind() == BackboneConfig::VIT &&
      config.input().size() % b.vit().patch() != 0)
    return InputError("input.size must be a multiple of the patch, ",
                      b.vit().patch(), ".");
  if (BackboneOf(config)->side() < 1)
    return InputError(
        "input.size does not suit the backbone. Leave it as it was.");

  // What only an objective used goes, and so does a head that --set replaces.
  Model pattern = LearnerOf(config)->Init(RandomKey());
  if (const auto base = checkpoint.model.weights.find(kBaseClasses);
      base != checkpoint.model.weights.end() &&
      pattern.statistics.contains(kBaseClasses))
    pattern.statistics[kBaseClasses] = base->second;
  const bool headless = choice.overrides.has_learner() &&
                        WithPrefix(pattern, "head.").weights.empty();
  std::erase_if(checkpoint.model.weights, [&](const auto& tensor) {
    return tensor.first.starts_with("aux.") ||
           (headless && tensor.first.starts_with("head.") &&
            !pattern.statistics.contains(tensor.first));
  });
  const absl::StatusOr<Model> model =
      FitWeights(checkpoint.model.weights, pattern);
  FSL_RETURN_IF_ERROR(Within(choice.model, model.status()));
  checkpoint.model = *model;
  RunConfig stored = config;
  if (only_pretrained) *stored.mutable_pretrain() = recipe;
  checkpoint.config = ToText(stored);
  checkpoint.backbone_file.clear();
  return LoadedModel{config, checkpoint, given.notes};
}

absl::StatusOr<std::string> SaveModel(const ModelChoice& choice,
                                      const fs::path& file,
                                      const Workspace& workspace) {
  if (fs::exists(file))
    return InputError(file.string(),
                      " exists. Delete it, or give another --out.");
  FSL_ASSIGN_OR_RETURN(const LoadedModel loaded, LoadModel(choice, workspace));
  const auto& [config, checkpoint, notes] = loaded;
  FSL_RETURN_IF_ERROR((file.extension() == ".safetensors"
                           ? ExportWeights
                           : SaveCheckpoint)(checkpoint, file));
  RunConfig start;
  *start.mutable_input() = config.input();
  start.mutable_input()->clear_photo();
  *start.mutable_backbone() = config.backbone();
  start.mutable_pretrain()->set_weights(file);
  std::string text;
  for (const std::string& note : notes) text += note + "\n";
  absl::StrAppend(&text, "file     ", file.string(), "\nlearner  ",
                  config.learner().kind(), "\nclasses  ");
  if (!checkpoint.classes.empty()) {
    absl::StrAppend(&text, checkpoint.classes.size(),
                    checkpoint.unknown_classes ? " known, and others " : "");
  }
  if (checkpoint.unknown_classes)
    text += "unknown, so they may include test classes";
  return text + "\n\nTo train from its backbone:\n\n    --set=" +
         ShellWord(ToOneLine(start)) + "\n";
}

}  // namespace fsl
