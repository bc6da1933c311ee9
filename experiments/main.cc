// The program behind every table.

#include <algorithm>
#include <iostream>
#include <string>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "experiments/embedded.h"
#include "fsl/base/status.h"
#include "fsl/config/text.h"
#include "fsl/runner/dry_run.h"
#include "fsl/runner/experiment.h"
#include "tools/cli/program.h"
#include "tools/training/flags.h"

DEFINE_string(scale, "",
              "demo (built-in data, minutes), small (real data, Conv4, fit for "
              "a CPU) or paper (the paper's protocol). By default demo, or "
              "small with --dataset.");
DEFINE_string(only, "",
              "Only the cells whose \"row / column\" label contains this text; "
              "^ stands for its start.");
DEFINE_string(seeds, "0", "Training seeds, such as 0,1,2.");
DEFINE_bool(
    dry_run, false,
    "Print the plan, with estimates of time and memory, and train nothing.");

namespace fsl {
namespace {

absl::StatusOr<Selection> SelectionFromFlags() {
  Selection selection{.scale = FLAGS_scale, .only = FLAGS_only, .seeds = {}};
  if (FLAGS_scale.empty())
    selection.scale = FLAGS_dataset.empty() ? "demo" : "small";
  for (const absl::string_view item :
       absl::StrSplit(FLAGS_dataset, ',', absl::SkipEmpty())) {
    std::pair<std::string, std::string> names =
        absl::StrSplit(item, absl::MaxSplits('=', 1));
    if (item.find('=') == absl::string_view::npos)
      std::swap(names.first, names.second);
    if (!selection.datasets.insert(names).second) {
      return InputError("--dataset=", FLAGS_dataset,
                        " replaces one data set twice. "
                        "Give NAME, or OLD=NEW for each.");
    }
  }
  for (const absl::string_view item : absl::StrSplit(FLAGS_seeds, ',')) {
    uint32_t seed = 0;
    if (!absl::SimpleAtoi(item, &seed) ||
        std::ranges::count(selection.seeds, seed) > 0) {
      return InputError("--seeds=", FLAGS_seeds,
                        " must list different whole numbers, such as 0,1,2.");
    }
    selection.seeds.push_back(seed);
  }
  FSL_ASSIGN_OR_RETURN(selection.overrides, OverridesFromFlags());
  return selection;
}

absl::Status Run(std::span<const std::string> /*arguments*/) {
  Presets presets;
  FSL_RETURN_IF_ERROR(ParseText(kPresetsText, "experiments/presets", presets));
  std::vector<Experiment> experiments;
  for (const auto& [name, text] : kTables) {
    experiments.push_back({.name = name, .presets = presets});
    FSL_RETURN_IF_ERROR(ParseText(text, name, experiments.back().table));
  }
  FSL_ASSIGN_OR_RETURN(const Selection selection, SelectionFromFlags());
  FSL_ASSIGN_OR_RETURN(Workspace workspace, WorkspaceFromFlags());
  workspace.gnuplot = kGnuplot;
  return (FLAGS_dry_run ? PrintPlan : RunExperiments)(experiments, selection,
                                                      workspace, std::cout);
}

}  // namespace
}  // namespace fsl

int main(int argc, char** argv) {
  const fsl::Command command{
      .help =
          R"(Trains and tests a table's cells, and prints them beside the published figures.
Finished cells are reused, and an interrupted one goes on.

  --dataset=mini_imagenet --only=LLC --seeds=0,1,2
  --scale=paper --dry_run
  --set='train { steps: 200 }')",
      .flags = fsl::WithTrainingFlags({"scale", "only", "seeds", "dry_run"}),
      .run = fsl::Run};
  return fsl::RunProgram(argc, argv, {command});
}
