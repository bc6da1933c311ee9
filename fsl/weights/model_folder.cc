#include "fsl/weights/model_folder.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "absl/strings/str_join.h"
#include "fsl/base/files.h"
#include "fsl/base/status.h"
#include "fsl/config/normalization.h"
#include "nlohmann/json.hpp"

namespace fsl {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

constexpr uint64_t kMaxConfigBytes = 1 << 24;
constexpr int kMaxConfigDepth = 64;

// Calls `use` on the file's content, unless there is no such file.
absl::Status WithJson(const fs::path& file,
                      const std::function<absl::Status(const json&)>& use) {
  if (std::error_code absent; !fs::exists(file, absent))
    return absl::OkStatus();
  FSL_ASSIGN_OR_RETURN(const std::string text, ReadFile(file, kMaxConfigBytes));
  try {
    return Within(file.string(),
                  use(json::parse(text, [](int depth, auto&&...) {
                    return depth < kMaxConfigDepth;
                  })));
  } catch (const json::exception& error) {
    return InputError(file.string(),
                      " is not valid JSON of a model, with three numbers each "
                      "for mean and std (",
                      error.what(), "). Download it again, or move it away.");
  }
}

// By name where it has one, so that runs need no further setting.
void SetNormalization(const Normalization& wanted, InputConfig& input) {
  const auto near = [](double a, double b) { return std::abs(a - b) < 1e-6; };
  for (int kind = 0; kind < InputConfig::CUSTOM; ++kind) {
    input.set_normalization(static_cast<InputConfig::Normalization>(kind));
    const Normalization named = NormalizationOf(input);
    if (std::ranges::equal(named.mean, wanted.mean, near) &&
        std::ranges::equal(named.deviation, wanted.deviation, near))
      return;
  }
  input.set_normalization(InputConfig::CUSTOM);
  input.mutable_mean()->Assign(wanted.mean.begin(), wanted.mean.end());
  input.mutable_deviation()->Assign(wanted.deviation.begin(),
                                    wanted.deviation.end());
}

absl::Status Unsupported(const std::string& what) {
  return InputError(what,
                    " is not supported. Take a DINOv2, a plain ViT or a plain "
                    "ResNet, such as facebook/dinov2-small.");
}

// Many variants have the same tensors as the plain networks.
absl::Status CheckTimm(const json& all) {
  const std::string name = all.value("architecture", "resnet");
  const bool vit = name.starts_with("vit_") || name.starts_with("deit");
  if (!vit && !(name.starts_with("resnet") &&
                name.find_first_not_of("0123456789", 6) == name.npos))
    return Unsupported("the network " + name);
  if (vit && all.value("global_pool", "token") != "token")
    return Unsupported("a ViT that pools its patches");
  return absl::OkStatus();
}

absl::Status CheckTransformers(const json& all) {
  const std::string name = all.at("model_type");
  if (!std::set<std::string>{"dinov2", "dinov2_with_registers", "resnet", "vit"}
           .contains(name))
    return Unsupported("the network " + name);
  const std::string usual = name == "resnet" ? "relu" : "gelu";
  if (all.value("hidden_act", usual) != usual)
    return Unsupported("its hidden_act");
  for (const std::string option :
       {"use_swiglu_ffn", "downsample_in_first_stage",
        "downsample_in_bottleneck"}) {
    if (all.value(option, false)) return Unsupported(option);
  }
  return absl::OkStatus();
}

absl::Status ApplyTimm(const json& all, RunConfig& config) {
  const json& own =
      all.contains("pretrained_cfg") ? all["pretrained_cfg"] : all;
  InputConfig& input = *config.mutable_input();
  SetNormalization({own.at("mean"), own.at("std")}, input);
  if (own.contains("input_size")) {
    input.set_size(own["input_size"].at(2));
    PhotoConfig& photo = *input.mutable_photo();
    photo.set_rule(own.value("crop_mode", "center") == "squash"
                       ? PhotoConfig::STRETCH
                       : PhotoConfig::CROP);
    photo.set_share(own.value("crop_pct", 0.875));
    photo.set_bicubic(own.value("interpolation", "bicubic") == "bicubic");
  }
  if (config.backbone().has_vit()) {
    VitConfig& vit = *config.mutable_backbone()->mutable_vit();
    vit.set_heads(all.value("/model_args/num_heads"_json_pointer, vit.heads()));
    vit.set_antialias(true);
  }
  return absl::OkStatus();
}

absl::Status ApplyTransformers(const json& all, RunConfig& config) {
  if (!config.backbone().has_vit()) return absl::OkStatus();
  VitConfig& vit = *config.mutable_backbone()->mutable_vit();
  vit.set_heads(all.value("num_attention_heads", 12));
  vit.set_epsilon(all.value("layer_norm_eps",
                            all.at("model_type") == "vit" ? 1e-12 : 1e-6));
  return absl::OkStatus();
}

absl::Status ApplyPreprocessor(const json& all, InputConfig& input) {
  SetNormalization(
      all.value("do_normalize", true)
          ? Normalization{all.at("image_mean"), all.at("image_std")}
          : Normalization{{0, 0, 0}, {1, 1, 1}},
      input);
  const auto side = [](const json& size) -> int {
    return size.is_number()
               ? size
               : size.at(size.contains("shortest_edge") ? "shortest_edge"
                                                        : "height");
  };
  const json& size = all.at("size");
  PhotoConfig& photo = *input.mutable_photo();
  photo.Clear();
  photo.set_rule(PhotoConfig::STRETCH);
  photo.set_bicubic(all.value("resample", 2) == 3);
  photo.set_rounds_down(true);
  input.set_size(side(size));
  // ConvNeXt's processor stretches from 384 pixels on.
  if (all.contains("crop_pct") && side(size) < 384) {
    photo.set_rule(PhotoConfig::CROP);
    photo.set_share(all["crop_pct"]);
  } else if (all.contains("crop_size") && all.value("do_center_crop", true)) {
    if (!size.contains("height")) photo.set_rule(PhotoConfig::CROP);
    input.set_size(side(all["crop_size"]));
    photo.set_share(1.0 * input.size() / side(size));
  }
  return absl::OkStatus();
}

}  // namespace

bool HasWeightsExtension(const fs::path& path) {
  return std::set<fs::path>{".safetensors", ".pth",  ".pt",
                            ".bin",         ".ckpt", ".tar"}
      .contains(path.extension());
}

absl::StatusOr<fs::path> WeightsFileOf(const fs::path& path) {
  std::error_code error;
  if (!fs::is_directory(path, error)) return path;
  for (const char* usual : kUsualWeights) {
    if (fs::exists(path / usual, error)) return path / usual;
  }
  std::set<std::string> found;
  for (fs::directory_iterator entry(path, error), end; entry != end;
       entry.increment(error)) {
    if (HasWeightsExtension(entry->path()))
      found.insert(entry->path().filename());
  }
  if (found.size() == 1) return path / *found.begin();
  if (found.empty()) {
    return InputError(
        path.string(),
        " has no PyTorch weights or safetensors. Name their file.");
  }
  return InputError(path.string(), " has several files of weights: ",
                    absl::StrJoin(found, ", "),
                    ". Name one that holds a whole network.");
}

absl::StatusOr<ModelLayout> LayoutOf(const fs::path& folder) {
  ModelLayout layout = ModelLayout::kNone;
  FSL_RETURN_IF_ERROR(WithJson(folder / kModelConfig, [&](const json& all) {
    if (all.contains("pretrained_cfg") ||
        (all.contains("architecture") && all.contains("mean"))) {
      layout = ModelLayout::kTimm;
      return CheckTimm(all);
    }
    if (!all.contains("model_type") || !(all.contains("transformers_version") ||
                                         all.contains("architectures")))
      return absl::OkStatus();
    layout = ModelLayout::kTransformers;
    return CheckTransformers(all);
  }));
  return layout;
}

absl::StatusOr<fs::path> ApplyModelConfigs(const fs::path& folder,
                                           RunConfig& config) {
  FSL_ASSIGN_OR_RETURN(const ModelLayout layout, LayoutOf(folder));
  if (layout == ModelLayout::kNone) return fs::path();
  FSL_RETURN_IF_ERROR(WithJson(folder / kModelConfig, [&](const json& all) {
    return (layout == ModelLayout::kTimm ? ApplyTimm : ApplyTransformers)(
        all, config);
  }));
  if (layout == ModelLayout::kTimm) return folder / kModelConfig;
  fs::path stating;
  FSL_RETURN_IF_ERROR(
      WithJson(folder / kPreprocessorConfig, [&](const json& all) {
        stating = folder / kPreprocessorConfig;
        return ApplyPreprocessor(all, *config.mutable_input());
      }));
  return stating;
}

}  // namespace fsl
