#include "tools/commands/training_flags.h"

#include <atomic>
#include <csignal>
#include <ctime>
#include <iostream>

#include "absl/strings/str_split.h"
#include "experiments/embedded.h"
#include "fsl/base/status.h"
#include "fsl/config/text.h"
#include "fsl/report/markdown.h"
#include "fsl/report/run_text.h"
#include "fsl/run/machine.h"
#include "tools/cli/program.h"
#include "tools/stamp/stamp.h"

DEFINE_string(dataset, "",
              "An imported data set to use. In a table it replaces the first "
              "one; OLD=NEW,... replaces any.");
DEFINE_bool(
    all_rows, false,
    "At demo scale, run the rows too that are only quoted to save time.");
DEFINE_uint32(save_every, 120, "Seconds between saves of a run's state.");

namespace fsl {
namespace {

std::atomic<bool> stop_asked = false;
std::atomic<time_t> first_signal = 0;

// A sender such as `timeout` signals both the process and its group, so a
// second signal ends the process only if it comes later.
void AskToStop(int signal) {
  if (!stop_asked.exchange(true)) first_signal = time(nullptr);
  if (first_signal == 0 || time(nullptr) - first_signal < 2) return;
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

std::vector<std::string> WithTrainingFlags(std::vector<std::string> others) {
  others.insert(others.end(), {"dataset", "set", "db", "data_dir", "device",
                               "threads", "save_every"});
  return others;
}

absl::StatusOr<RunConfig> OverridesFromFlags() {
  RunConfig overrides;
  FSL_RETURN_IF_ERROR(ParseText(FLAGS_set, "--set", overrides));
  return overrides;
}

absl::StatusOr<RunConfig> OverridesWithDataset() {
  FSL_ASSIGN_OR_RETURN(RunConfig overrides, OverridesFromFlags());
  if (!FLAGS_dataset.empty()) overrides.set_dataset(FLAGS_dataset);
  return overrides;
}

absl::StatusOr<Selection> SelectionFromFlags() {
  Selection selection{
      .scale = FLAGS_scale, .only = FLAGS_only, .all_rows = FLAGS_all_rows};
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
  FSL_ASSIGN_OR_RETURN(selection.seeds, SeedsFromFlags());
  FSL_ASSIGN_OR_RETURN(selection.overrides, OverridesFromFlags());
  return selection;
}

absl::StatusOr<Workspace> WorkspaceFromFlags() {
  FSL_ASSIGN_OR_RETURN(Provenance machine,
                       SetUpMachine(FLAGS_device, FLAGS_threads));
  machine.commit = BuildCommit();
  machine.dirty = BuildIsDirty();
  std::signal(SIGINT, AskToStop);
  std::signal(SIGTERM, AskToStop);
  return Workspace{.database = DatabasePath(),
                   .data_dir = DataDir(),
                   .machine = machine,
                   .stop = &stop_asked,
                   .gnuplot = Gnuplot(),
                   .save_interval = std::chrono::seconds(FLAGS_save_every)};
}

std::vector<std::string> SameCommand(const char* command,
                                     std::initializer_list<const char*> flags,
                                     std::span<const std::string> tables) {
  std::vector<std::string> words = {
      std::filesystem::canonical("/proc/self/exe"), command,
      "--db=" + DatabasePath().string(), "--data_dir=" + DataDir().string()};
  for (const char* name : flags) {
    const auto flag = gflags::GetCommandLineFlagInfoOrDie(name);
    if (!flag.is_default)
      words.push_back("--" + flag.name + "=" + flag.current_value);
  }
  for (const std::string& table : tables)
    words.push_back(table.starts_with('-') ? "./" + table : table);
  return words;
}

Viewer PrintingViewer() {
  return [gap = ""](const Document& document) mutable {
    std::cout << std::exchange(gap, "\n") << Markdown(document) << std::flush;
  };
}

absl::Status PrintOutcome(const absl::StatusOr<Outcome>& outcome) {
  FSL_RETURN_IF_ERROR(outcome.status());
  std::cout << RunLines(outcome->runs, outcome->metrics);
  return outcome->failure;
}

}  // namespace fsl
