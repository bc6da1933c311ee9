#include "fsl/base/status.h"
#include "fsl/report/query_text.h"
#include "fsl/run/machine.h"
#include "fsl/workflows/models.h"
#include "tools/commands/commands.h"
#include "tools/commands/training_flags.h"

DEFINE_string(model, "", "A run, or a file or folder of weights.");
DEFINE_string(support, "",
              "A folder with a folder of examples for each class.");
DEFINE_string(query, "", "The picture to classify, or a folder of them.");

namespace fsl {
namespace {

absl::Status PredictMain(std::span<const std::string> /*arguments*/) {
  if (FLAGS_model.empty() || FLAGS_support.empty() || FLAGS_query.empty())
    return InputError("give --model, --support and --query.");
  FSL_ASSIGN_OR_RETURN(const RunConfig overrides, OverridesFromFlags());
  Workspace workspace{DatabasePath()};
  FSL_ASSIGN_OR_RETURN(workspace.machine,
                       SetUpMachine(FLAGS_device, FLAGS_threads));
  PredictOptions options{FLAGS_support, FLAGS_query};
  FSL_ASSIGN_OR_RETURN(options.bands, BandsFromFlags());
  FSL_ASSIGN_OR_RETURN(options.range, RangeFromFlags());
  FSL_ASSIGN_OR_RETURN(const QueryResult labels,
                       Predict({FLAGS_model, overrides}, options, workspace));
  return Print(QueryCsv(labels));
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
      .run = PredictMain,
  };
}

}  // namespace fsl
