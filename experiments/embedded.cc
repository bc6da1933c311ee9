#include "experiments/embedded.h"

#include <algorithm>
#include <cstdlib>

#include "absl/strings/str_join.h"
#include "fsl/base/status.h"
#include "fsl/config/text.h"

namespace fsl {

const char* Gnuplot() {
  const char* own = std::getenv("FSL_GNUPLOT");
  return own != nullptr ? own : kGnuplot;
}

absl::StatusOr<std::vector<Experiment>> EmbeddedExperiments(
    std::span<const std::string> names) {
  Presets presets;
  FSL_RETURN_IF_ERROR(ParseText(kPresetsText, "experiments/presets", presets));
  std::vector<Experiment> experiments;
  std::vector<std::string> known;
  for (const auto& [name, text] : kTables) {
    known.emplace_back(name);
    if (!names.empty() && std::ranges::count(names, name) == 0) continue;
    experiments.push_back({.name = name, .presets = presets});
    FSL_RETURN_IF_ERROR(ParseText(text, name, experiments.back().table));
  }
  for (const std::string& name : names) {
    if (std::ranges::count(known, name) > 0) continue;
    return InputError("no experiment is called \"", name, "\". They are ",
                      absl::StrJoin(known, ", "), ".");
  }
  return experiments;
}

}  // namespace fsl
