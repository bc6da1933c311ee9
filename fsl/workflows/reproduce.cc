#include "fsl/workflows/reproduce.h"

#include "fsl/base/status.h"
#include "fsl/plan/checks.h"
#include "fsl/plan/stages.h"
#include "fsl/report/differences.h"
#include "fsl/run/machine.h"
#include "fsl/run/runner.h"

namespace fsl {
namespace {

// One recorded run, ready to be done again.
struct Step {
  const RunRecord& recorded;
  RunConfig config;
  Pack pack;
};

absl::Status CheckCanRerun(const Lineage& lineage) {
  const RunRecord& run = lineage.back();
  if (run.provenance.device == kImportedDevice) {
    return InputError("run ", run.id,
                      " was scored by another program. Rerun that one.");
  }
  if (run.status != RunStatus::kDone && run.status != RunStatus::kFailed) {
    return InputError("run ", run.id,
                      " has not ended. The command that began it goes on.");
  }
  if (lineage[0].parent_id.empty()) return absl::OkStatus();
  return InputError("run ", run.id, " stands on run ", lineage[0].parent_id,
                    ", which this database lacks. Merge the one that has it.");
}

absl::StatusOr<std::vector<Step>> OpenSteps(const Lineage& lineage,
                                            const Reproduction& asked,
                                            const Workspace& workspace) {
  std::vector<Step> steps;
  for (const RunRecord& run : lineage) {
    RunConfig config = StoredConfig(run);
    const bool replaced = !asked.dataset.empty() &&
                          run.data_fingerprint == lineage[0].data_fingerprint;
    config.set_dataset(replaced ? asked.dataset
                                : DatasetOf(run, workspace.data_dir));
    FSL_ASSIGN_OR_RETURN(
        const Pack pack,
        OpenAs(config.input(), workspace.data_dir, config.dataset()));
    FSL_RETURN_IF_ERROR(CheckConfig(config));
    FSL_RETURN_IF_ERROR(CheckData(config, run.stage, pack));
    steps.push_back({run, config, pack});
  }
  return steps;
}

// Up to the first run that fails.
absl::StatusOr<Lineage> Rerun(const std::vector<Step>& steps,
                              bool recorded_threads, Workspace workspace,
                              Tracker& tracker) {
  Lineage lineage;
  for (const auto& [recorded, config, pack] : steps) {
    if (recorded_threads) {
      FSL_ASSIGN_OR_RETURN(
          const Provenance machine,
          SetUpMachine(workspace.machine.device, recorded.provenance.threads));
      workspace.machine.threads = machine.threads;
    }
    const RunRecord* parent = lineage.empty() ? nullptr : &lineage.back();
    const absl::Status status =
        Runner(workspace, tracker)
            .RunOne(config, recorded.stage, pack, parent, recorded.id);
    if (!absl::IsAborted(status)) FSL_RETURN_IF_ERROR(status);
    FSL_ASSIGN_OR_RETURN(
        RunRecord run,
        tracker.ResolveRun(
            DescribeRun(config, recorded.stage, pack, parent).id));
    lineage.push_back(std::move(run));
    if (!status.ok()) break;
  }
  return lineage;
}

}  // namespace

absl::Status Reproduce(const Reproduction& asked, const Workspace& workspace,
                       const Viewer& view) {
  FSL_ASSIGN_OR_RETURN(const Tracker tracker,
                       Tracker::OpenReadOnly(workspace.database));
  FSL_ASSIGN_OR_RETURN(const Lineage recorded,
                       ResolveLineage(tracker, asked.run));
  FSL_RETURN_IF_ERROR(CheckCanRerun(recorded));
  FSL_ASSIGN_OR_RETURN(const auto steps, OpenSteps(recorded, asked, workspace));

  // It stays after an interruption, so that the same command goes on.
  const std::string& id = recorded.back().id;
  const std::filesystem::path folder =
      workspace.database.parent_path() / "reproductions" / id;
  Workspace apart = workspace;
  apart.database = folder / "fsl.db";
  std::error_code error;
  if (std::filesystem::create_directories(folder, error); error) {
    return InputError("Cannot create ", folder.string(), ": ", error.message(),
                      ". Copy the database to a folder that you can write.");
  }
  FSL_ASSIGN_OR_RETURN(Tracker fresh, Tracker::Open(apart.database));
  FSL_ASSIGN_OR_RETURN(const Lineage again,
                       Rerun(steps, asked.recorded_threads, apart, fresh));
  FSL_ASSIGN_OR_RETURN(const Differences differences,
                       FindDifferences(tracker, recorded, fresh, again));
  std::filesystem::remove_all(folder, error);
  std::filesystem::remove(folder.parent_path(), error);

  const bool same = differences.results.empty();
  const bool timed = IsTiming(steps.back().config);
  Document document = {
      Heading{2, "Run " + id + ", done again"},
      Say(timed   ? "It measures time, which is never the same twice."
          : !same ? "The results differ."
          : again.back().status == RunStatus::kFailed
              ? "It failed again, in the same way."
              : "Every bit of the results is the same.")};
  Append(DifferencesDocument(differences, "recorded", "now"), document);
  view(document);
  if (same || timed) return absl::OkStatus();
  return absl::AbortedError("run " + id + " did not reproduce bit for bit.");
}

}  // namespace fsl
