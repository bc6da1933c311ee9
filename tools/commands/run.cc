#include <sys/prctl.h>

#include <csignal>

#include "absl/strings/str_format.h"
#include "experiments/embedded.h"
#include "fsl/base/status.h"
#include "fsl/config/fields.h"
#include "fsl/cost/dry_run.h"
#include "fsl/report/table_document.h"
#include "fsl/run/machine.h"
#include "fsl/workflows/experiment.h"
#include "tools/commands/commands.h"
#include "tools/commands/training_flags.h"

DEFINE_bool(
    explain, false,
    "Print each cell's settings and where they come from, and run nothing.");
DEFINE_bool(helper, false,
            "Share the cells with another fsl, and leave the tables to it.");

namespace fsl {
namespace {

constexpr char kFirstTable[] = "table1_mini";

absl::StatusOr<std::string> Explained(std::span<const Experiment> experiments,
                                      const Selection& selection) {
  FSL_ASSIGN_OR_RETURN(const auto cells, PlanCells(experiments, selection));
  std::string text;
  for (Cell cell : cells) {
    FSL_ASSIGN_OR_RETURN(cell.config, WithStatedNetwork(cell.config));
    for (const auto& [path, value] : SetFields(cell.config))
      cell.origins.try_emplace(path, cell.config.pretrain().weights());
    absl::StrAppend(&text, text.empty() ? "" : "\n", cell.experiment, ", ",
                    cell.Label(), ", at ", cell.scale, " scale\n");
    auto settings = Explain(cell);
    std::ranges::stable_partition(
        settings, [](const auto& each) { return each.origin != "default"; });
    for (const auto& [path, value, origin] : settings)
      absl::StrAppendFormat(&text, "  %-52s # %s\n", path + ": " + value,
                            origin);
  }
  return text;
}

// The first thing that a user runs ends with figures that mean something.
void ShowRecord(const Viewer& view) {
  const absl::StatusOr<Tracker> record = Tracker::OpenReadOnly(RecordPath());
  if (!record.ok()) return;
  if (const auto document = RecordDocument(*record, kFirstTable); document.ok())
    view(*document);
}

absl::Status RunMain(std::span<const std::string> arguments) {
  FSL_ASSIGN_OR_RETURN(const auto experiments, FindExperiments(arguments));
  FSL_ASSIGN_OR_RETURN(const Selection selection, SelectionFromFlags());
  if (FLAGS_explain) return Print(Explained(experiments, selection));
  FSL_ASSIGN_OR_RETURN(const auto devices, ChooseDevices(FLAGS_device));
  FLAGS_device = devices[0];
  if (FLAGS_threads == 0 && devices.size() > 1)
    FLAGS_threads = std::max<int>(Cores() / devices.size(), 1);
  FSL_ASSIGN_OR_RETURN(Workspace workspace, WorkspaceFromFlags());
  if (FLAGS_helper) prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (FLAGS_dry_run)
    return Print(DescribePlan(experiments, selection, workspace));
  for (const std::string& device : std::span(devices).subspan(1)) {
    workspace.helpers.push_back(SameCommand(
        "run",
        {"scale", "dataset", "only", "all_rows", "seeds", "set", "save_every"},
        arguments));
    workspace.helpers.back().insert(
        workspace.helpers.back().end(),
        {"--helper", "--device=" + device,
         absl::StrCat("--threads=", FLAGS_threads)});
  }
  const Viewer view = FLAGS_helper ? Viewer() : PrintingViewer();
  const absl::Status status =
      RunExperiments(experiments, selection, workspace, view);
  if (status.ok() && view && selection.scale == "demo" &&
      selection.only.empty() && experiments.back().name == kFirstTable)
    ShowRecord(view);
  return FLAGS_helper && absl::IsCancelled(status) ? absl::OkStatus() : status;
}

}  // namespace

Command RunTablesCommand() {
  return {
      .name = "run",
      .arguments = "TABLE...",
      .help = R"(Trains and tests a table's cells, and judges its claims.
TABLE is a name from `fsl list tables`, or a file of your own. The database knows a
file by its name, or as NAME if you write NAME=FILE. Finished cells are reused, and
an interrupted one goes on. Several devices work side by side, each on its own cells.

  fsl run table1_mini --dataset=mini_imagenet --only=LLC --seeds=0,1,2
  fsl run mine.textproto --scale=paper --dry_run
  fsl run llc_table7 --set='train { steps: 200 }' --explain)",
      .flags = WithTrainingFlags({"scale", "only", "all_rows", "seeds",
                                  "dry_run", "explain", "helper"}),
      .argument_count = 1,
      .run = RunMain,
      .takes_more = true,
  };
}

}  // namespace fsl
