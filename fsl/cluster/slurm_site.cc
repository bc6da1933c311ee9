#include "fsl/cluster/slurm_site.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "fsl/base/process.h"
#include "fsl/base/status.h"

namespace fsl {
namespace {

// Slurm's default MaxArraySize allows no more.
constexpr size_t kLargestArray = 1000;

// "ID" or "ID;CLUSTER", alone on its line.
std::optional<SlurmJob> JobIn(absl::string_view line) {
  // A coloured banner may end on this line.
  while (absl::ConsumePrefix(&line, "\x1b["))
    line.remove_prefix(line.find('m') + 1);
  line = absl::StripAsciiWhitespace(line);
  // A site's wrapper may not pass --parsable on.
  absl::ConsumePrefix(&line, "Submitted batch job ");
  const std::pair<std::string, std::string> parts =
      absl::StrSplit(line, absl::MaxSplits(';', 1));
  const auto& [id, cluster] = parts;
  if (id.empty() || !std::ranges::all_of(id, absl::ascii_isdigit) ||
      std::ranges::any_of(cluster, absl::ascii_isspace))
    return std::nullopt;
  return SlurmJob{id, cluster};
}

std::vector<std::string> CommandFor(const SlurmJob& job, const char* program) {
  if (job.cluster.empty()) return {program};
  return {program, "--clusters=" + job.cluster};
}

bool WorksIn(const SlurmJob& job, const std::filesystem::path& folder) {
  std::vector<std::string> command = CommandFor(job, "scontrol");
  command.insert(command.end(), {"show", "job", job.id});
  return absl::StrContains(RunProcess(command, "").value_or(""),
                           "WorkDir=" + folder.string());
}

}  // namespace

size_t ArrayLimit() {
  const std::string config =
      RunProcess({"scontrol", "show", "config"}, "").value_or("");
  const std::vector<std::string> words =
      absl::StrSplit(config, absl::ByAnyChar(" \t\r\n=,"), absl::SkipEmpty());
  size_t limit = kLargestArray;
  for (size_t i = 0, value = 0; i + 1 < words.size(); ++i) {
    if (!absl::SimpleAtoi(words[i + 1], &value)) continue;
    if (words[i] == "MaxArraySize" ||
        absl::EqualsIgnoreCase(words[i], "max_array_tasks"))
      limit = std::min(limit, value);
  }
  return limit;
}

absl::StatusOr<SlurmJob> SubmittedJob(std::string_view answer,
                                      const std::filesystem::path& folder) {
  std::vector<SlurmJob> jobs;
  for (const absl::string_view line : absl::StrSplit(answer, '\n')) {
    if (const std::optional<SlurmJob> job = JobIn(line)) jobs.push_back(*job);
  }
  // A banner's line may be a bare number too.
  if (jobs.size() > 1)
    std::erase_if(jobs, [&](const SlurmJob& j) { return !WorksIn(j, folder); });
  if (jobs.size() == 1) return jobs[0];
  return InputError("sbatch --parsable gave no one job id. It printed:\n\n",
                    absl::StripAsciiWhitespace(answer),
                    "\n\nIf `squeue --me` lists that job, cancel it. --dry_run "
                    "prints the scripts, to submit by hand.");
}

std::string Withdraw(std::span<const SlurmJob> jobs) {
  if (jobs.empty()) return "";
  std::vector<std::string> command = CommandFor(jobs[0], "scancel");
  // The last first, since a job's end starts those that wait for it.
  for (size_t i = jobs.size(); i-- > 0;) command.push_back(jobs[i].id);
  if (RunProcess(command, "").ok())
    return " The arrays above are cancelled, so submit all of it again.";
  return absl::StrCat(
      " The arrays above are still queued. Submit the rest by the same command "
      "once they end, or cancel them with: ",
      absl::StrJoin(command, " ",
                    [](std::string* out, const std::string& word) {
                      *out += ShellWord(word);
                    }));
}

}  // namespace fsl
