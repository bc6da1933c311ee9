#include "fsl/plan/layers.h"

#include <algorithm>

#include "fsl/base/status.h"
#include "fsl/config/fields.h"
#include "fsl/config/text.h"

namespace fsl {
namespace {

constexpr int kMaxPresetDepth = 16;

absl::StatusOr<Constant> ReadConstant(const OpenConstant& open,
                                      const Presets& presets,
                                      const std::string& scale) {
  if (!std::ranges::all_of(open.scale(), IsScale))
    return InputError("each `scale` must be demo, small or paper.");
  Constant constant{open.has_name() ? open.name() : open.field()};
  for (const auto& [labels, list] :
       {std::pair(&open.candidate(), &constant.candidates),
        {&open.spare(), &constant.spare}}) {
    for (const std::string& label : *labels) {
      Cell changed{.scale = scale};
      Layer preset;
      preset.add_use(label);
      LayerList layers;
      FSL_RETURN_IF_ERROR(
          open.has_field()
              ? ParseSetting(open.field(), label, label, changed.config)
              : Unfold(preset, "", presets, layers));
      for (const auto& [layer, origin] : layers)
        ApplyLayer(*layer, origin, changed);
      list->push_back({label, changed.config});
    }
  }
  FSL_RETURN_IF_ERROR(CheckConstant(constant));
  return constant;
}

}  // namespace

bool IsScale(const std::string& name) {
  return name == "demo" || name == "small" || name == "paper";
}

absl::Status Unfold(const Layer& layer, const std::string& origin,
                    const Presets& presets, LayerList& layers, int depth) {
  for (const std::string& name : layer.use()) {
    const auto found =
        std::ranges::find(presets.preset(), name, &Presets::Preset::name);
    if (found == presets.preset().end())
      return InputError("no preset is called \"", name,
                        "\". `fsl list presets` has them.");
    if (depth == kMaxPresetDepth)
      return InputError("preset \"", name, "\" uses itself.");
    FSL_RETURN_IF_ERROR(Unfold(found->layer(),
                               found->file() + ", preset " + name, presets,
                               layers, depth + 1));
  }
  layers.emplace_back(&layer, origin);
  return absl::OkStatus();
}

void Apply(const RunConfig& changes, const std::string& origin, Cell& cell) {
  Override(changes, cell.config);
  Close(changes, cell.open);
  for (const auto& [path, value] : SetFields(changes))
    cell.origins[path] = origin;
}

void ApplyLayer(const Layer& layer, const std::string& origin, Cell& cell) {
  Apply(layer.config(), origin, cell);
  Apply(cell.scale == "demo"    ? layer.demo()
        : cell.scale == "small" ? layer.small()
                                : layer.paper(),
        origin + " at " + cell.scale, cell);
}

absl::StatusOr<Cell> Compose(Cell cell, const LayerList& layers,
                             const Presets& presets) {
  for (const auto& [layer, origin] : layers) {
    ApplyLayer(*layer, origin, cell);
    Override(layer->trial(), cell.trial);
    for (const OpenConstant& open : layer->open()) {
      const auto constant = ReadConstant(open, presets, cell.scale);
      FSL_RETURN_IF_ERROR(Within(
          absl::StrCat(origin, ", open constant \"",
                       open.has_name() ? open.name() : open.field(), "\""),
          constant.status()));
      if (!open.scale().empty() &&
          std::ranges::count(open.scale(), cell.scale) == 0)
        continue;
      Apply(constant->candidates[0].changes, origin + ", open", cell);
      if (std::ranges::count(cell.open, constant->name, &Constant::name) > 0)
        return InputError("two open constants are called \"", constant->name,
                          "\". Rename one.");
      cell.open.push_back(*constant);
    }
  }
  if (cell.trial.has_dataset())
    return InputError(
        cell.Label(),
        ": trials take the cell's own data. Remove `dataset` from `trial`.");
  Constants left = cell.open;
  Close(cell.trial, left);
  if (left.size() == cell.open.size()) return cell;
  return InputError(cell.Label(),
                    ": `trial` sets an open constant. Remove it there.");
}

}  // namespace fsl
