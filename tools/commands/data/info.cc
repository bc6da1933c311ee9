#include <iostream>

#include "fsl/base/status.h"
#include "fsl/packs/catalog.h"
#include "nlohmann/json.hpp"
#include "tools/cli/shared_flags.h"
#include "tools/commands/commands.h"
#include "tools/commands/data/describe.h"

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
  for (const Split split : kSplits) {
    result["splits"][SplitName(split)] = json::array();
  }
  for (const PackClass& each : info.classes) {
    result["splits"][SplitName(each.split)].push_back(each.name);
    result["images_by_class"][each.name] = each.count;
  }
  return result.dump(2, ' ', false, json::error_handler_t::replace) + "\n";
}

absl::Status Info(std::span<const std::string> arguments) {
  const std::string& name = arguments[0];
  FSL_RETURN_IF_ERROR(CheckContactSheetFlag());
  FSL_ASSIGN_OR_RETURN(const Pack pack, OpenDataset(DataDir(), name));
  std::cout << (FLAGS_json ? ToJson(name, pack) : DescribePack(name, pack));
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
          .flags = {"json", "contact_sheet", "data_dir"},
          .argument_count = 1,
          .run = Info};
}

}  // namespace fsl
