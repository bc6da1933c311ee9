#include "fsl/cost/dry_run.h"

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "fsl/base/status.h"
#include "fsl/cost/estimate.h"
#include "fsl/plan/stages.h"
#include "fsl/plan/work.h"
#include "fsl/run/cells.h"

namespace fsl {
namespace {

// A pack of miniImageNet's size, without pixels.
Pack Imagined(const std::string& name) {
  PackInfo info{.fingerprint = "missing " + name, .size = 84};
  for (int64_t c = 0; c < 100; ++c) {
    info.classes.push_back({"",
                            c < 64   ? Split::kTrain
                            : c < 80 ? Split::kVal
                                     : Split::kTest,
                            600 * c, 600});
  }
  return {info, nullptr};
}

Inputs InputsOrImagined(const OpenCell& cell, const Workspace& workspace) {
  if (cell.inputs.ok()) return *cell.inputs;
  const auto pack = [&](const std::string& name) {
    return OpenAs(cell.config.input(), workspace.data_dir, name)
        .value_or(Imagined(name));
  };
  Inputs inputs{cell.config, pack(cell.config.dataset()),
                pack(TestDataset(cell.config))};
  if (cell.config.input().size() == 0)
    inputs.config.mutable_input()->set_size(inputs.train.info().size);
  return inputs;
}

struct Total {
  void Add(const Total& other) {
    runs += other.runs;
    seconds += other.seconds;
    bytes = std::max(bytes, other.bytes);
  }
  std::string Text() const {
    return absl::StrFormat("about %s and %.1f GB",
                           Roughly(absl::Seconds(seconds)), bytes / 1e9);
  }

  int runs = 0;
  double seconds = 0;
  double bytes = 0;
};

}  // namespace

absl::StatusOr<std::string> DescribePlan(
    std::span<const Experiment> experiments, const Selection& selection,
    const Workspace& workspace) {
  FSL_ASSIGN_OR_RETURN(const auto cells,
                       OpenCells(experiments, selection, workspace));
  return DescribeCells(cells, workspace);
}

absl::StatusOr<std::string> DescribeCells(std::span<const OpenCell> asked,
                                          const Workspace& workspace) {
  const absl::StatusOr<Tracker> tracker =
      Tracker::OpenReadOnly(workspace.database);
  if (!absl::IsNotFound(tracker.status()))
    FSL_RETURN_IF_ERROR(tracker.status());
  const Tracker* known = tracker.ok() ? &*tracker : nullptr;
  FSL_ASSIGN_OR_RETURN(const auto cells, WithTrials(asked, known, workspace));

  Estimator estimator(workspace.machine.device);
  std::map<std::string, int>
      numbers;  // of the distinct runs that have their data
  std::set<std::string> counted, messages;
  Total now, later;
  int width = 0;
  for (const OpenCell& cell : cells)
    width = std::max<int>(width, cell.LabelAsRun().size());
  std::string experiment, text;
  for (const OpenCell& cell : cells) {
    if (std::exchange(experiment, cell.experiment) != cell.experiment)
      text += experiment + "\n";
    const Inputs inputs = InputsOrImagined(cell, workspace);
    FSL_ASSIGN_OR_RETURN(const auto chain,
                         PlanRuns(inputs, In(known), workspace.store()));
    std::string runs;
    Total cost;
    for (const PlannedRun& link : chain) {
      const bool to_do = !link.done && counted.insert(link.run.id).second;
      if (to_do) {
        const Stage stage = link.run.stage;
        const Pack& pack = inputs.pack(stage);
        const RunConfig own = StageConfig(inputs.config, stage, pack);
        const Cost one =
            estimator.Of(own, stage, pack, WorkOf(own, stage, pack));
        cost.Add({1, one.seconds, one.bytes});
      }
      if (!cell.inputs.ok()) continue;
      absl::StrAppendFormat(
          &runs, "  %s #%-3d %-6s", Name(link.run.stage),
          numbers.emplace(link.run.id, numbers.size() + 1).first->second,
          link.done ? "done"
          : to_do   ? "to do"
                    : "shared");
    }
    if (!cell.inputs.ok()) {
      runs = "  missing: " + DataName(cell.config);
      messages.emplace(cell.inputs.status().message());
    }
    (cell.inputs.ok() ? now : later).Add(cost);
    if (cost.runs > 0) runs += "  " + cost.Text();
    text += absl::StrFormat("  %-*s  seed %d%s\n", width, cell.LabelAsRun(),
                            cell.config.train().seed(),
                            absl::StripTrailingAsciiWhitespace(runs));
  }

  text += absl::StrFormat(
      "\n%s: %d cells, %d distinct runs, %d to do%s.\n",
      cells[0].scale.empty() ? "In all" : "At " + cells[0].scale + " scale",
      asked.size(), numbers.size(), now.runs,
      now.runs > 0 ? ", in " + now.Text() : "");
  if (later.runs > 0) {
    text += absl::StrFormat(
        "If each missing data set has miniImageNet's size, %d more runs take "
        "%s.\n",
        later.runs, later.Text());
  }
  if (now.runs + later.runs > 0) {
    text += "Times and memory are estimates, from brief trials on " +
            workspace.machine.device +
            ".\n--set='backbone { recompute: true }' saves memory with any "
            "backbone but Conv4.\n";
  }
  for (const std::string& message : messages) text += "\n" + message + "\n";
  return text;
}

}  // namespace fsl
