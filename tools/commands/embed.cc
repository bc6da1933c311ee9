#include <iostream>

#include "fsl/base/status.h"
#include "fsl/run/machine.h"
#include "fsl/workflows/predict.h"
#include "tools/commands/commands.h"
#include "tools/commands/training_flags.h"

DECLARE_string(model);

namespace fsl {
namespace {

absl::Status EmbedMain(std::span<const std::string> arguments) {
  FSL_ASSIGN_OR_RETURN(const RunConfig overrides, OverridesFromFlags());
  Workspace workspace{DatabasePath()};
  FSL_ASSIGN_OR_RETURN(workspace.machine,
                       SetUpMachine(FLAGS_device, FLAGS_threads));
  PredictOptions options{.query = arguments[0]};
  FSL_ASSIGN_OR_RETURN(options.bands, BandsFromFlags());
  FSL_ASSIGN_OR_RETURN(options.range, RangeFromFlags());
  return Embed({FLAGS_model, overrides}, options, workspace,
               [](const std::string& line) { std::cout << line; });
}

}  // namespace

Command EmbedCommand() {
  return {
      .name = "embed",
      .arguments = "PICTURE_OR_FOLDER",
      .help = R"(Prints a backbone's features of each picture, as CSV.

  fsl embed photos > features.csv
  fsl embed photos --model=timm/resnet18.a1_in1k)",
      .flags = {"model", "bands", "range", "set", "db", "device", "threads"},
      .argument_count = 1,
      .run = EmbedMain,
  };
}

}  // namespace fsl
