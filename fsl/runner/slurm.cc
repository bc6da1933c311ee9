#include "fsl/runner/slurm.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "fsl/base/process.h"
#include "fsl/base/status.h"
#include "fsl/runner/cluster.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

// Slurm's default MaxArraySize allows no more.
constexpr size_t kArraySize = 1000;

// Slurm itself sends SIGTERM and requeues on preemption. Before the time limit
// it sends only USR1, and only to the script.
constexpr char kScript[] = R"sh(#!/bin/bash
#SBATCH --job-name=fsl-%s
#SBATCH --array=0-%d
#SBATCH --output=%%x-%%A_%%a.log
#SBATCH --open-mode=append
#SBATCH --requeue
%s
case $SLURM_ARRAY_TASK_ID in
%sesac
cd %s || exit

trap 'out_of_time=1; kill -TERM $!' USR1
trap : TERM
%s \
  --threads="${SLURM_CPUS_PER_TASK:-$SLURM_CPUS_ON_NODE}" "${job[@]}" &
while wait $!; status=$?; kill -0 $! 2>/dev/null; do :; done
if [[ $status != 0 && $out_of_time && $SLURM_RESTART_COUNT -lt 100 ]]; then
  scontrol requeue "$SLURM_JOB_ID"
fi
exit $status
)sh";

std::string Words(const std::vector<std::string>& words) {
  return absl::StrJoin(words, " ",
                       [](std::string* out, const std::string& word) {
                         *out += ShellWord(word);
                       });
}

std::string Script(Stage stage, std::span<const OpenCell* const> cells,
                   const Submission& submission) {
  std::string options, cases;
  // An evaluation saves nothing, so it would run out of time again.
  if (stage != Stage::kEval) options = "#SBATCH --signal=B:USR1@120\n";
  if (submission.threads > 0)
    absl::StrAppend(&options, "#SBATCH --cpus-per-task=", submission.threads,
                    "\n");
  if (submission.device == "cuda") options += "#SBATCH --gres=gpu:1\n";
  if (!submission.sbatch.empty())
    options += "#SBATCH " + submission.sbatch + "\n";
  for (size_t i = 0; i < cells.size(); ++i) {
    absl::StrAppend(
        &cases, "  ", i, ") job=(",
        Words({"--stage=" + std::string(Name(stage)),
               "--table=" + cells[i]->experiment, "--cell=" + cells[i]->Label(),
               absl::StrCat("--seeds=", cells[i]->config.train().seed())}),
        ") ;;\n");
  }
  return absl::StrFormat(kScript, Name(stage), cells.size() - 1, options, cases,
                         ShellWord(fs::current_path().string()),
                         Words(submission.job_command));
}

absl::Status CheckOptions(const Submission& submission) {
  if (submission.device != "auto" && submission.device != "cpu" &&
      submission.device != "cuda") {
    return InputError("--device=", submission.device,
                      ": Slurm chooses the GPU. Give auto, cpu or cuda.");
  }
  if (submission.threads < 0)
    return InputError("--threads cannot be negative.");
  if (std::ranges::any_of(submission.sbatch, absl::ascii_iscntrl))
    return InputError("--sbatch must be one line of sbatch's options.");
  if (submission.dry_run) return absl::OkStatus();
  absl::Status found = RunProcess({"sbatch", "--version"}, "").status();
  if (found.ok()) return found;
  return InputError(found.message(),
                    ". Run this on a Slurm login node, or add --dry_run.");
}

// Gives the array's id, or in a dry run a stand-in for it.
absl::StatusOr<std::string> SubmitArray(Stage stage,
                                        std::span<const OpenCell* const> cells,
                                        const std::vector<std::string>& after,
                                        const Submission& submission,
                                        const fs::path& logs,
                                        std::ostream& out) {
  std::vector<std::string> command = {"sbatch", "--parsable",
                                      "--chdir=" + logs.string()};
  // Not afterok: one failed run must not hold back the other cells.
  if (!after.empty())
    command.push_back("--dependency=afterany:" + absl::StrJoin(after, ":"));
  const std::string script = Script(stage, cells, submission);
  if (submission.dry_run) {
    std::string name = absl::AsciiStrToUpper(Name(stage));
    out << "# " << name << ": " << Words(command) << "\n" << script << "\n";
    return name;
  }
  const absl::StatusOr<std::string> answer = RunProcess(command, script);
  if (!answer.ok()) {
    return InputError(
        "sbatch refused the ", Name(stage),
        " jobs, for the reason above. --sbatch gives it options.");
  }
  std::string id = answer->substr(0, answer->find_first_of(";\n"));
  out << absl::StrFormat("%-8s  array %s, size %d\n", Name(stage), id,
                         cells.size());
  return id;
}

}  // namespace

absl::Status Submit(std::span<const Experiment> experiments,
                    const Selection& selection, const Submission& submission,
                    const Workspace& workspace, std::ostream& out) {
  FSL_ASSIGN_OR_RETURN(const auto cells,
                       OpenCells(experiments, selection, workspace));
  FSL_RETURN_IF_ERROR(CheckSomeHaveData(cells));
  FSL_RETURN_IF_ERROR(CheckOptions(submission));
  const fs::path logs = workspace.jobs() / "logs";
  if (!submission.dry_run) {
    FSL_RETURN_IF_ERROR(PrepareJobs(experiments, cells, workspace));
    fs::create_directories(logs);
  }
  FSL_ASSIGN_OR_RETURN(const Jobs jobs, PlanJobs(cells, workspace));
  std::vector<std::string> before;
  for (const Stage stage : {Stage::kPretrain, Stage::kTrain, Stage::kEval}) {
    const std::span all = jobs[static_cast<int>(stage)];
    std::vector<std::string> ids;
    for (size_t i = 0; i < all.size(); i += kArraySize) {
      FSL_ASSIGN_OR_RETURN(
          ids.emplace_back(),
          SubmitArray(stage,
                      all.subspan(i, std::min(kArraySize, all.size() - i)),
                      before, submission, logs, out));
    }
    if (!ids.empty()) before = ids;
  }

  const char* lead = submission.dry_run ? "# " : "";
  const auto missing = std::ranges::count_if(
      cells, [](const OpenCell& cell) { return !cell.inputs.ok(); });
  if (missing > 0)
    out << lead << missing << " cells have no job, as their data is missing.\n";
  if (before.empty()) {
    out << lead << "Nothing is left to run.\n";
  } else if (!submission.dry_run) {
    out << "Logs go to " << logs.string()
        << ". Collect the results with:\n\n    "
        << Words({"fsl", "merge", workspace.jobs().string(),
                  "--db=" + workspace.database.string()})
        << "\n";
  }
  return absl::OkStatus();
}

}  // namespace fsl
