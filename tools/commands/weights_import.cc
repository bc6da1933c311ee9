#include "fsl/base/status.h"
#include "fsl/weights/hub.h"
#include "fsl/workflows/models.h"
#include "tools/commands/commands.h"
#include "tools/commands/training_flags.h"

namespace fsl {
namespace {

absl::Status WeightsImportMain(std::span<const std::string> arguments) {
  FSL_ASSIGN_OR_RETURN(const RunConfig overrides, OverridesFromFlags());
  std::filesystem::path file =
      std::filesystem::absolute(arguments[0]).lexically_normal();
  const bool of_hub = IsHubId(arguments[0]);
  if (of_hub) file = arguments[0];
  if (!file.has_filename()) file = file.parent_path();
  const std::filesystem::path out =
      FLAGS_out.empty()
          ? DatabasePath().parent_path() / "weights" /
                ((of_hub ? file.filename() : file.stem()).string() + ".ckpt")
          : std::filesystem::absolute(FLAGS_out);
  return Print(SaveModel({file, overrides}, out, {DatabasePath()}));
}

}  // namespace

Command WeightsImportCommand() {
  return {
      .name = "weights import",
      .arguments = "FILE_OR_FOLDER_OR_ID",
      .help =
          R"(Checks PyTorch's weights or safetensors, and stores them as a checkpoint.
It works the network out from the tensors, and prints it; --set corrects that. The
checkpoint goes to --out, or else to the folder weights beside the database.

  fsl weights import Res12-pre.pth
  fsl weights import tiered.pth --set='input { bgr: true }')",
      .flags = {"set", "out", "db"},
      .argument_count = 1,
      .run = WeightsImportMain,
  };
}

}  // namespace fsl
