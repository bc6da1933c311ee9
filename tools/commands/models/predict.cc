#include <iostream>

#include "fsl/base/status.h"
#include "fsl/runner/machine.h"
#include "fsl/runner/models.h"
#include "glog/logging.h"
#include "tools/commands/commands.h"
#include "tools/training/flags.h"

DEFINE_string(model, "", "A run, or a file or folder of weights.");
DEFINE_string(support, "",
              "A folder with a folder of examples for each class.");
DEFINE_string(query, "", "The picture to classify, or a folder of them.");

namespace fsl {
namespace {

absl::Status Run(std::span<const std::string> /*arguments*/) {
  if (FLAGS_model.empty() || FLAGS_support.empty() || FLAGS_query.empty())
    return InputError("give --model, --support and --query.");
  FSL_ASSIGN_OR_RETURN(const RunConfig overrides, OverridesFromFlags());
  Workspace workspace{DatabasePath()};
  FSL_ASSIGN_OR_RETURN(workspace.machine,
                       SetUpMachine(FLAGS_device, FLAGS_threads));
  PredictOptions options{
      .support = FLAGS_support,
      .query = FLAGS_query,
      .note = [](const std::string& note) { LOG(INFO) << note; }};
  FSL_ASSIGN_OR_RETURN(options.bands, BandsFromFlags());
  FSL_ASSIGN_OR_RETURN(options.range, RangeFromFlags());
  return Predict({FLAGS_model, overrides}, options, workspace, std::cout);
}

}  // namespace

Command PredictCommand() {
  return {
      .name = "predict",
      .arguments = "--model=RUN_OR_FILE --support=DIR --query=DIR",
      .help = R"(Classifies pictures from a few examples of each class.
It prints CSV with the columns file, label and score.

  fsl predict --model=3fa9 --support=examples --query=photos > labels.csv)",
      .flags = {"model", "support", "query", "bands", "range", "set", "db",
                "device", "threads"},
      .argument_count = 0,
      .run = Run,
  };
}

}  // namespace fsl
