#include "fsl/cluster/slurm.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "fsl/base/process.h"
#include "fsl/base/status.h"
#include "fsl/cluster/cluster.h"
#include "fsl/cluster/slurm_site.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

// Slurm itself sends SIGTERM and requeues on preemption. Before the time limit
// it sends only USR1, and only to the script. One task's SLURM_JOB_ID is also
// that of its whole array, so a task requeues itself by its index.
constexpr char kScript[] = R"sh(#!/bin/bash
#SBATCH --job-name=fsl-%s
%s
#SBATCH --open-mode=append
#SBATCH --requeue
#SBATCH --signal=B:USR1@120
%s
case %s in
%sesac
cd %s || exit

trap 'out_of_time=1; kill -TERM $!' USR1
trap : TERM
%s \
  --threads="${SLURM_CPUS_PER_TASK:-$SLURM_CPUS_ON_NODE}" "${job[@]}" &
while wait $!; status=$?; kill -0 $! 2>/dev/null; do :; done
if [[ $status != 0 && $out_of_time && $SLURM_RESTART_COUNT -lt 100 ]]; then
  scontrol requeue "%s"
fi
exit $status
)sh";

std::string Words(const std::vector<std::string>& words) {
  return absl::StrJoin(words, " ",
                       [](std::string* out, const std::string& word) {
                         *out += ShellWord(word);
                       });
}

// The jobs of one call of sbatch.
struct Array {
  Stage stage;
  std::span<const OpenCell* const> cells;
  bool plain;  // one job, where a site has no arrays
};

std::string Script(const Array& array, const Submission& submission) {
  const auto& [stage, cells, plain] = array;
  std::string options, cases;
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
  return absl::StrFormat(
      kScript, Name(stage),
      plain ? "#SBATCH --output=%x-%j.log"
            : absl::StrCat("#SBATCH --array=0-", cells.size() - 1,
                           "\n#SBATCH --output=%x-%A_%a.log"),
      options, plain ? "0" : "$SLURM_ARRAY_TASK_ID", cases,
      ShellWord(fs::current_path().string()), Words(submission.job_command),
      plain ? "$SLURM_JOB_ID" : "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID");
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

// In a dry run the id is a stand-in.
absl::StatusOr<SlurmJob> SubmitArray(const Array& array,
                                     std::span<const SlurmJob> after,
                                     const Submission& submission,
                                     const fs::path& logs, std::string& said) {
  std::vector<std::string> command = {"sbatch", "--parsable",
                                      "--chdir=" + logs.string()};
  // Not afterok: one failed run must not hold back the other cells.
  if (!after.empty()) command.emplace_back("--dependency=afterany");
  for (const SlurmJob& job : after) command.back() += ":" + job.id;
  const std::string script = Script(array, submission);
  if (submission.dry_run) {
    const std::string name = absl::AsciiStrToUpper(Name(array.stage));
    absl::StrAppend(&said, "# ", name, ": ", Words(command), "\n", script,
                    "\n");
    return SlurmJob{name};
  }
  const absl::StatusOr<std::string> answer = RunProcess(command, script);
  if (!answer.ok()) {
    return InputError("sbatch refused the ", Name(array.stage),
                      " jobs, for the reason above. --sbatch gives it options, "
                      "and --only or --seeds makes the jobs fewer.");
  }
  FSL_ASSIGN_OR_RETURN(SlurmJob job, SubmittedJob(*answer, logs));
  absl::StrAppend(
      &said, absl::StrFormat("%-8s  array %s, size %d\n", Name(array.stage),
                             job.id, array.cells.size()));
  return job;
}

// Submits all of `jobs` or none, and gives the number of arrays.
absl::StatusOr<size_t> SubmitAll(const Jobs& jobs, const Submission& submission,
                                 const fs::path& logs, std::string& said) {
  const size_t limit = ArrayLimit(), size = std::max<size_t>(limit, 1);
  std::vector<SlurmJob> submitted, before;
  for (const Stage stage : {Stage::kPretrain, Stage::kTrain, Stage::kEval}) {
    const std::span all = jobs[static_cast<int>(stage)];
    std::vector<SlurmJob> own;
    for (size_t i = 0; i < all.size(); i += size) {
      const absl::StatusOr<SlurmJob> job = SubmitArray(
          {stage, all.subspan(i, std::min(size, all.size() - i)), limit == 0},
          before, submission, logs, said);
      if (!job.ok())
        return InputError(job.status().message(), Withdraw(submitted));
      own.push_back(*job);
      submitted.push_back(*job);
    }
    if (!own.empty()) before = own;
  }
  return submitted.size();
}

}  // namespace

absl::Status Submit(std::span<const Experiment> experiments,
                    const Selection& selection, const Submission& submission,
                    const Workspace& workspace, std::string& said) {
  FSL_ASSIGN_OR_RETURN(const auto cells,
                       OpenCells(experiments, selection, workspace));
  FSL_RETURN_IF_ERROR(CheckSomeHaveData(cells));
  FSL_RETURN_IF_ERROR(CheckOptions(submission));
  for (const OpenCell& cell : cells) FSL_RETURN_IF_ERROR(CheckFitsJobs(cell));
  const fs::path logs = workspace.jobs() / "logs";
  if (!submission.dry_run) {
    FSL_RETURN_IF_ERROR(PrepareJobs(experiments, selection, cells, workspace));
    fs::create_directories(logs);
  }
  FSL_ASSIGN_OR_RETURN(const Jobs jobs, PlanJobs(cells, workspace));
  FSL_ASSIGN_OR_RETURN(const size_t arrays,
                       SubmitAll(jobs, submission, logs, said));

  const char* lead = submission.dry_run ? "# " : "";
  const auto missing = std::ranges::count_if(
      cells, [](const OpenCell& cell) { return !cell.inputs.ok(); });
  if (missing > 0)
    absl::StrAppend(&said, lead, missing,
                    " cells have no job, as their data is missing.\n");
  if (arrays == 0) {
    absl::StrAppend(&said, lead, "Nothing is left to run.\n");
  } else if (!submission.dry_run) {
    absl::StrAppend(&said, "Logs go to ", logs.string(),
                    ". Collect the results with:\n\n    ",
                    Words({"fsl", "merge", workspace.jobs().string(),
                           "--db=" + workspace.database.string()}),
                    "\n");
  }
  return absl::OkStatus();
}

}  // namespace fsl
