#include "tools/commands/data_importing.h"

#include <iostream>

#include "absl/time/clock.h"
#include "fsl/base/status.h"
#include "glog/logging.h"
#include "tools/cli/program.h"
#include "tools/cli/shared_flags.h"
#include "tools/commands/data_describe.h"

DEFINE_int32(size, 84, "The side of the stored images, in pixels.");
DEFINE_string(split, "",
              "standard, random, cifar_fs, fc100, a table with the columns "
              "class and split, or a folder with "
              "train.txt, val.txt and test.txt. By default the source's own, "
              "else the standard one, else random.");
DEFINE_uint64(split_seed, 0,
              "Draws the split of classes that come without one.");
DEFINE_string(crop, "none",
              "none, or box to cut CUB's photographs to their bounding boxes.");
DEFINE_bool(skip_broken, false,
            "Leave out files that cannot be decoded, and record that.");
DEFINE_int32(min_images, 1,
             "Leave out classes with fewer images, and record that.");
DEFINE_bool(overwrite, false, "Replace a data set of the same name.");

namespace fsl {

std::vector<std::string> WithImportFlags(std::vector<std::string> others) {
  others.insert(others.end(),
                {"name", "size", "split", "split_seed", "crop", "skip_broken",
                 "min_images", "contact_sheet", "overwrite", "data_dir"});
  return others;
}

absl::StatusOr<ImportOptions> ImportOptionsFromFlags(ImportOptions options) {
  if (!FLAGS_name.empty()) options.name = FLAGS_name;
  if (options.name.empty())
    return InputError("Give the data set a name with --name=NAME.");
  if (FLAGS_crop != "none" && FLAGS_crop != "box")
    return InputError("--crop=", FLAGS_crop, " is not none or box.");
  FSL_RETURN_IF_ERROR(CheckContactSheetFlag());
  if (!gflags::GetCommandLineFlagInfoOrDie("size").is_default)
    options.size = FLAGS_size;
  if (!FLAGS_split.empty()) options.split = FLAGS_split;
  options.data_dir = DataDir();
  options.split_seed = FLAGS_split_seed;
  options.overwrite = FLAGS_overwrite;
  options.crop_to_boxes = FLAGS_crop == "box";
  options.skip_broken = FLAGS_skip_broken;
  options.min_images = FLAGS_min_images;
  options.note = [](const std::string& note) { LOG(INFO) << note; };
  options.progress = [reported = absl::Now()](int64_t done,
                                              int64_t total) mutable {
    if (absl::Now() - reported < absl::Seconds(5)) return;
    reported = absl::Now();
    LOG(INFO) << "Read " << done << " of " << total << " images.";
  };
  FSL_RETURN_IF_ERROR(CheckDestination(options).status());
  return options;
}

absl::Status ImportAndDescribe(const ImportOptions& options) {
  FSL_ASSIGN_OR_RETURN(const Pack pack, ImportDataset(options));
  LOG(INFO) << "Stored in " << options.data_dir.string() << ".";
  std::cout << DescribePack(options.name, pack);
  return WriteContactSheetIfAsked(pack);
}

}  // namespace fsl
