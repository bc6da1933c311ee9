#include <iostream>

#include "fsl/base/status.h"
#include "fsl/packs/catalog.h"
#include "fsl/report/query_text.h"
#include "nlohmann/json.hpp"
#include "tools/cli/shared_flags.h"
#include "tools/commands/commands.h"
#include "tools/commands/data_describe.h"

DEFINE_bool(files, false, "Print each image's class, split and file, as CSV.");

namespace fsl {
namespace {

std::string ToJson(const std::string& name, const Pack& pack) {
  using nlohmann::json;
  const PackInfo& info = pack.info();
  json result = {{"name", name},
                 {"benchmark", info.benchmark},
                 {"classes", info.classes.size()},
                 {"images", pack.images()},
                 {"fingerprint", info.fingerprint},
                 {"departures", info.departures},
                 {"size", info.size},
                 {"resize_rule", info.resize_rule},
                 {"largest_source", info.largest_source}};
  if (info.range) result["range"] = {info.range->low, info.range->high};
  for (const Split split : kSplits) {
    result["splits"][SplitName(split)] = json::array();
  }
  for (const PackClass& each : info.classes) {
    result["splits"][SplitName(each.split)].push_back(each.name);
    result["images_by_class"][each.name] = each.count;
  }
  return result.dump(2, ' ', false, json::error_handler_t::replace) + "\n";
}

std::string FilesCsv(const Pack& pack) {
  const std::vector<std::string_view> files = pack.Files();
  std::string csv = "class,split,file\n";
  for (const auto& [name, split, first, count] : pack.info().classes) {
    for (int64_t i = first; i < first + count; ++i)
      csv += CsvLine({name, SplitName(split), std::string(files[i])});
  }
  return csv;
}

absl::Status DataInfoMain(std::span<const std::string> arguments) {
  const std::string& name = arguments[0];
  FSL_RETURN_IF_ERROR(CheckContactSheetFlag());
  FSL_ASSIGN_OR_RETURN(const Pack pack, OpenDataset(DataDir(), name));
  std::cout << (FLAGS_files  ? FilesCsv(pack)
                : FLAGS_json ? ToJson(name, pack)
                             : DescribePack(name, pack));
  return WriteContactSheetIfAsked(pack);
}

}  // namespace

Command DataInfoCommand() {
  return {.name = "data info",
          .arguments = "NAME",
          .help =
              "Describes a data set.\n"
              "  fsl data info demo\n"
              "  fsl data info mini_imagenet --json",
          .flags = {"json", "files", "contact_sheet", "data_dir"},
          .argument_count = 1,
          .run = DataInfoMain};
}

}  // namespace fsl
