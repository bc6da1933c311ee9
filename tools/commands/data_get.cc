#include "fsl/base/status.h"
#include "fsl/importers/download.h"
#include "gflags/gflags.h"
#include "tools/commands/commands.h"
#include "tools/commands/data_importing.h"

DEFINE_string(mirror, "", "The address of a folder that has the same files.");

namespace fsl {
namespace {

absl::Status DataGetMain(std::span<const std::string> arguments) {
  const auto offer = Offers().find(arguments[0]);
  if (offer == Offers().end()) {
    return InputError("\"", arguments[0],
                      "\" has no download. There are omniglot, cub, eurosat, "
                      "cifar100, cifar_fs and fc100.");
  }
  FSL_ASSIGN_OR_RETURN(ImportOptions options,
                       ImportOptionsFromFlags({.name = offer->first,
                                               .size = offer->second.size,
                                               .split = offer->second.split}));
  FSL_ASSIGN_OR_RETURN(options.source,
                       Fetch(offer->second, FLAGS_mirror,
                             options.data_dir / "downloads", options.note));
  return ImportAndDescribe(options);
}

}  // namespace

Command DataGetCommand() {
  return {
      .name = "data get",
      .arguments = "NAME",
      .help = R"(Downloads a data set from its makers, and imports it.
NAME is omniglot (by default at 28 pixels), cifar100, cifar_fs or fc100 (32), cub
or eurosat.

  fsl data get omniglot
  fsl data get cub --crop=box --name=cub_boxes)",
      .flags = WithImportFlags({"mirror"}),
      .argument_count = 1,
      .run = DataGetMain,
  };
}

}  // namespace fsl
