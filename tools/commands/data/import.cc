#include "fsl/importers/import.h"

#include <iostream>

#include "absl/time/clock.h"
#include "fsl/base/status.h"
#include "gflags/gflags.h"
#include "glog/logging.h"
#include "tools/cli/shared_flags.h"
#include "tools/commands/commands.h"
#include "tools/commands/data/describe.h"

DEFINE_int32(size, 84, "the side of the stored images, in pixels");
DEFINE_uint64(split_seed, 0,
              "draws the split of classes that come without one");
DEFINE_bool(overwrite, false, "replace a data set of the same name");

namespace fsl {
namespace {

absl::Status Import(std::span<const std::string> arguments) {
  if (FLAGS_name.empty()) {
    return InputError("Give the data set a name with --name=NAME.");
  }
  absl::Time reported = absl::Now();
  const ImportOptions options = {
      .source = arguments[0],
      .data_dir = DataDir(),
      .name = FLAGS_name,
      .size = FLAGS_size,
      .split_seed = FLAGS_split_seed,
      .overwrite = FLAGS_overwrite,
      .note = [](const std::string& note) { LOG(INFO) << note; },
      .progress =
          [&](int64_t done, int64_t total) {
            if (absl::Now() - reported < absl::Seconds(5)) return;
            reported = absl::Now();
            LOG(INFO) << "Read " << done << " of " << total << " images.";
          }};
  FSL_ASSIGN_OR_RETURN(const Pack pack, ImportDataset(options));
  LOG(INFO) << "Stored in " << options.data_dir.string() << ".";
  std::cout << DescribePack(options.name, pack);
  return absl::OkStatus();
}

}  // namespace

Command DataImportCommand() {
  return {.name = "data import",
          .arguments = "PATH --name=NAME",
          .help =
              "Packs a folder of images as a data set.\n"
              "PATH holds a folder for each class, or images/ with train.csv, "
              "val.csv and\ntest.csv. miniImageNet and Omniglot get their "
              "standard split.\n"
              "  fsl data import ~/mini-imagenet --name=mini_imagenet\n"
              "  fsl data import ~/omniglot --name=omniglot --size=28",
          .flags = {"name", "size", "split_seed", "overwrite", "data_dir"},
          .argument_count = 1,
          .run = Import};
}

}  // namespace fsl
