#include "fsl/base/status.h"
#include "fsl/workflows/models.h"
#include "tools/commands/commands.h"
#include "tools/commands/training_flags.h"

namespace fsl {
namespace {

absl::Status WeightsExportMain(std::span<const std::string> arguments) {
  const std::filesystem::path out =
      FLAGS_out.empty()
          ? std::filesystem::path(arguments[0]).stem().string() + ".safetensors"
          : FLAGS_out;
  if (out.extension() != ".safetensors")
    return InputError("--out=", FLAGS_out, " must end in .safetensors.");
  return Print(SaveModel({arguments[0]}, std::filesystem::absolute(out),
                         {DatabasePath()}));
}

}  // namespace

Command WeightsExportCommand() {
  return {
      .name = "weights export",
      .arguments = "RUN",
      .help = R"(Writes a run's weights as safetensors.
They go to --out, or else to RUN.safetensors.

  fsl weights export 3fa9 --out=llc.safetensors)",
      .flags = {"out", "db"},
      .argument_count = 1,
      .run = WeightsExportMain,
  };
}

}  // namespace fsl
