#include "fsl/weights/model_folder.h"

#include <algorithm>
#include <cmath>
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

}  // namespace

absl::StatusOr<fs::path> WeightsFileOf(const fs::path& path) {
  std::error_code error;
  if (!fs::is_directory(path, error)) return path;
  for (const char* usual : {"model.safetensors", "pytorch_model.bin"}) {
    if (fs::exists(path / usual, error)) return path / usual;
  }
  const std::set<fs::path> kinds = {".safetensors", ".pth",  ".pt",
                                    ".bin",         ".ckpt", ".tar"};
  std::set<std::string> found;
  for (fs::directory_iterator entry(path, error), end; entry != end;
       entry.increment(error)) {
    if (kinds.contains(entry->path().extension()))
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

absl::StatusOr<bool> ApplyTimmConfig(const fs::path& file, RunConfig& config) {
  if (std::error_code error; !fs::exists(file, error)) return false;
  FSL_ASSIGN_OR_RETURN(const std::string text, ReadFile(file, kMaxConfigBytes));
  try {
    const json all = json::parse(text);
    if (!all.contains("pretrained_cfg") &&
        !(all.contains("architecture") && all.contains("mean")))
      return false;
    const json& own =
        all.contains("pretrained_cfg") ? all["pretrained_cfg"] : all;
    SetNormalization({own.at("mean"), own.at("std")}, *config.mutable_input());
    if (!config.backbone().has_vit()) return true;
    if (all.value("global_pool", "token") != "token") {
      return InputError(file.string(),
                        " is of a ViT that pools its patches, which is not "
                        "supported. Take one that uses its class token.");
    }
    VitConfig& vit = *config.mutable_backbone()->mutable_vit();
    vit.set_heads(all.value("/model_args/num_heads"_json_pointer, vit.heads()));
    return true;
  } catch (const json::exception& error) {
    return InputError(
        file.string(),
        " is not valid JSON with three numbers each for mean and std (",
        error.what(), "). Download it again, or move it away.");
  }
}

}  // namespace fsl
