// From the layers of a table and its presets to one cell's config.

#ifndef FSL_PLAN_LAYERS_H_
#define FSL_PLAN_LAYERS_H_

#include <string>
#include <utility>
#include <vector>

#include "fsl/plan/plan.h"

namespace fsl {

// Each with its file and its place there.
using LayerList = std::vector<std::pair<const Layer*, std::string>>;

bool IsScale(const std::string& name);

// Appends the presets that `layer` uses, then `layer` itself.
absl::Status Unfold(const Layer& layer, const std::string& origin,
                    const Presets& presets, LayerList& layers, int depth = 0);

// Closes the constants that `changes` fix.
void Apply(const RunConfig& changes, const std::string& origin, Cell& cell);

// Only its settings, at the cell's scale.
void ApplyLayer(const Layer& layer, const std::string& origin, Cell& cell);

// Their settings, open constants and changes to trials.
absl::StatusOr<Cell> Compose(Cell cell, const LayerList& layers,
                             const Presets& presets);

}  // namespace fsl

#endif  // FSL_PLAN_LAYERS_H_
