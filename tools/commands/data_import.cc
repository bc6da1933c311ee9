#include "fsl/base/status.h"
#include "gflags/gflags.h"
#include "tools/cli/shared_flags.h"
#include "tools/commands/commands.h"
#include "tools/commands/data_importing.h"

DEFINE_string(
    pictures, "",
    "The folder or archive of the listed files, if they are not in PATH.");
DEFINE_string(channels, "",
              "rgb or bgr, for arrays; by default bgr for tieredImageNet's "
              ".npz, else rgb.");
DEFINE_string(file_column, "", "A table's column of files, if it is unclear.");
DEFINE_string(label_column, "",
              "A table's column of labels, if it is unclear.");
DEFINE_bool(ignore_tables, false,
            "Take the classes from the folders, whatever tables lie there.");
DEFINE_string(
    encoding, "",
    "Of the names in an archive, if not UTF-8; such as GBK or CP932.");

namespace fsl {
namespace {

absl::Status DataImportMain(std::span<const std::string> arguments) {
  ImportOptions given{.source = arguments[0],
                      .pictures = FLAGS_pictures,
                      .file_column = FLAGS_file_column,
                      .label_column = FLAGS_label_column,
                      .ignore_tables = FLAGS_ignore_tables,
                      .encoding = FLAGS_encoding};
  FSL_ASSIGN_OR_RETURN(given.bands, BandsFromFlags());
  FSL_ASSIGN_OR_RETURN(given.range, RangeFromFlags());
  if (!FLAGS_channels.empty()) {
    if (FLAGS_channels != "rgb" && FLAGS_channels != "bgr")
      return InputError("--channels=", FLAGS_channels, " is not rgb or bgr.");
    given.bgr = FLAGS_channels == "bgr";
  }
  FSL_ASSIGN_OR_RETURN(const ImportOptions options,
                       ImportOptionsFromFlags(given));
  return ImportAndDescribe(options);
}

}  // namespace

Command DataImportCommand() {
  return {
      .name = "data import",
      .arguments = "PATH --name=NAME",
      .help = R"(Packs images as a data set.
PATH is a folder, zip or tar with class folders, CSV or JSON lists, or the usual
pickles of miniImageNet, tieredImageNet or CIFAR-100; or it is a table of files
and labels. docs/data.md has all the forms.

  fsl data import ~/mini-imagenet.tar.gz --name=mini_imagenet
  fsl data import CUB_200_2011.tgz --name=cub --split=standard --crop=box
  fsl data import filelists/cars --pictures=/data/cars --name=cars)",
      .flags = WithImportFlags({"pictures", "file_column", "label_column",
                                "ignore_tables", "encoding", "channels",
                                "bands", "range"}),
      .argument_count = 1,
      .run = DataImportMain,
  };
}

}  // namespace fsl
