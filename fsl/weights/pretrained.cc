#include "fsl/weights/pretrained.h"

#include <ATen/ops/from_blob.h>

#include <algorithm>
#include <cmath>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "fsl/base/hash.h"
#include "fsl/base/status.h"
#include "fsl/config/text.h"
#include "fsl/formats/bytes.h"
#include "fsl/weights/foreign_names.h"
#include "fsl/weights/hub.h"
#include "fsl/weights/model_folder.h"
#include "fsl/weights/shipped.h"

namespace fsl {
namespace {

constexpr size_t kListed = 40;

std::string Listed(std::vector<std::string> items) {
  const size_t count = items.size();
  items.resize(std::min(count, kListed));
  if (count > kListed)
    items.push_back(absl::StrCat("and ", count - kListed, " more"));
  return "\n  " + absl::StrJoin(items, "\n  ") + "\n";
}

// Without the tensors, which get our names.
absl::StatusOr<Pretrained> OfForeign(const std::filesystem::path& path,
                                     TensorFile& file) {
  ForeignNetwork network;
  FSL_RETURN_IF_ERROR(Parse(path, [&] { network = UseOurNames(file); }));
  FSL_ASSIGN_OR_RETURN(const std::filesystem::path beside,
                       ApplyModelConfigs(path.parent_path(), network.config));
  const bool stated = !beside.empty();
  Pretrained given{
      .checkpoint = {.unknown_classes = true, .config = ToText(network.config)},
      .notes = network.notes};
  const std::string_view normalization =
      InputConfig::Normalization_Name(network.config.input().normalization());
  if (stated) given.stated = "input.";
  given.normalization_note =
      stated ? absl::StrCat("Took the normalization ", normalization, " from ",
                            beside.string(), ".")
             : absl::StrCat("Assumed the normalization ", normalization,
                            network.config.backbone().has_vit()
                                ? ", with no config file to say; Google's "
                                  "ViTs, timm's default, need HALF."
                                : ".");
  return given;
}

Pretrained OfExport(TensorFile& file) {
  Checkpoint checkpoint{
      .unknown_classes = file.metadata["fsl_unknown_classes"] != "false",
      .config = file.metadata["fsl_config"]};
  checkpoint.classes =
      absl::StrSplit(file.metadata["fsl_classes"], '\n', absl::SkipEmpty());
  if (!absl::SimpleAtoi(file.metadata["fsl_step"], &checkpoint.step))
    checkpoint.step = 0;
  return {.checkpoint = checkpoint, .stated = ""};
}

absl::StatusOr<Pretrained> FromTensors(const std::filesystem::path& path,
                                       std::string_view bytes) {
  TensorFile file;
  FSL_RETURN_IF_ERROR(
      Parse(path, [&] { file = ParseTensors(bytes, IsOfBackbone); }));
  FSL_ASSIGN_OR_RETURN(Pretrained given, file.metadata["fsl_config"].empty()
                                             ? OfForeign(path, file)
                                             : OfExport(file));
  for (auto& [name, tensor] : file.tensors) {
    if (!std::ranges::all_of(tensor.values,
                             [](float x) { return std::isfinite(x); })) {
      return InputError(path.string(), ": ", name,
                        " is not finite. Take a checkpoint from before the "
                        "training diverged.");
    }
    given.checkpoint.model.weights[name] =
        at::from_blob(tensor.values.data(), tensor.shape, at::kFloat)
            .unsqueeze(0)
            .clone();
  }
  return given;
}

}  // namespace

absl::StatusOr<Pretrained> ReadPretrained(const std::filesystem::path& path) {
  if (path == kShippedConv4) {
    FSL_ASSIGN_OR_RETURN(Pretrained given, FromTensors(path, ShippedConv4()));
    given.digest = Hasher().Add(ShippedConv4()).Hex();
    return given;
  }
  const bool of_hub = IsHubId(path);
  FSL_ASSIGN_OR_RETURN(
      const std::filesystem::path place,
      of_hub ? FetchModel(path) : absl::StatusOr<std::filesystem::path>(path));
  if (std::error_code none; std::filesystem::is_directory(place, none))
    FSL_RETURN_IF_ERROR(LayoutOf(place).status());
  FSL_ASSIGN_OR_RETURN(const std::filesystem::path file, WeightsFileOf(place));
  FSL_ASSIGN_OR_RETURN(const Mapping mapped, MapDownload(file));
  Pretrained given{.stated = ""};
  if (IsCheckpoint(mapped.bytes())) {
    FSL_ASSIGN_OR_RETURN(given.checkpoint, LoadCheckpoint(file, at::kCPU));
    Model& model = given.checkpoint.model;
    model = {Merge(model.weights, model.statistics)};
  } else {
    FSL_ASSIGN_OR_RETURN(given, FromTensors(file, mapped.bytes()));
  }
  // A hub's model is as its maker states it.
  if (of_hub) given.notes.clear();
  if (of_hub && given.stated) given.normalization_note.clear();
  given.digest = Hasher().Add(mapped.bytes()).Hex();
  return given;
}

absl::StatusOr<Model> FitWeights(Weights given, const Model& pattern) {
  Model model = pattern;
  std::vector<std::string> faults;
  for (Weights* part : {&model.weights, &model.statistics}) {
    for (auto& [name, tensor] : *part) {
      const auto found = given.extract(name);
      if (found.empty()) {
        faults.push_back(name + " is absent");
      } else if (found.mapped().sizes() != tensor.sizes()) {
        faults.push_back(c10::str(name, " is ", found.mapped().sizes().slice(1),
                                  ", not ", tensor.sizes().slice(1)));
      } else {
        tensor = found.mapped();
      }
    }
  }
  for (const auto& [name, tensor] : given)
    faults.push_back(name + " is unknown");
  if (faults.empty()) return model;
  return InputError(
      "these tensors do not fit the network:", Listed(faults),
      "Set `backbone`, `learner` and input.size to the file's. If no "
      "setting fits, its network is not supported.");
}

absl::Status ExportWeights(const Checkpoint& checkpoint,
                           const std::filesystem::path& file) {
  TensorFile out{
      .metadata = {{"fsl_config", checkpoint.config},
                   {"fsl_step", absl::StrCat(checkpoint.step)},
                   {"fsl_classes", absl::StrJoin(checkpoint.classes, "\n")},
                   {"fsl_unknown_classes",
                    checkpoint.unknown_classes ? "true" : "false"}}};
  for (const auto& [name, tensor] :
       Merge(checkpoint.model.weights, checkpoint.model.statistics)) {
    const at::Tensor plain = tensor[0].to(at::kCPU, at::kFloat).contiguous();
    const float* values = plain.const_data_ptr<float>();
    out.tensors[name] = {plain.sizes().vec(), {values, values + plain.numel()}};
  }
  return WriteSafetensors(out, file);
}

}  // namespace fsl
