#include <algorithm>
#include <iostream>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "fsl/packs/catalog.h"
#include "tools/commands/commands.h"

namespace fsl {
namespace {

absl::Status DataListMain(std::span<const std::string> /*arguments*/) {
  const std::vector<std::string> names = DatasetNames(DataDir());
  const int width =
      static_cast<int>(std::ranges::max(names, {}, &std::string::size).size());
  const auto print = [&](std::string_view name, std::string_view classes,
                         const absl::AlphaNum& images,
                         const absl::AlphaNum& size, std::string_view benchmark,
                         std::string_view fingerprint) {
    std::cout << absl::StrFormat("%-*s  %14s  %8s  %4s  %-13s  %s\n", width,
                                 name, classes, images.Piece(), size.Piece(),
                                 benchmark, fingerprint);
  };
  print("name", "train/val/test", "images", "size", "benchmark", "fingerprint");
  for (const std::string& name : names) {
    const absl::StatusOr<Pack> pack = PeekDataset(DataDir(), name);
    if (!pack.ok()) {
      std::cout << absl::StrFormat("%-*s  %s\n", width, name,
                                   pack.status().message());
      continue;
    }
    const PackInfo& info = pack->info();
    print(name,
          absl::StrCat(pack->Classes(Split::kTrain).size(), "/",
                       pack->Classes(Split::kVal).size(), "/",
                       pack->Classes(Split::kTest).size()),
          pack->images(), info.size,
          info.benchmark.empty() ? "-" : info.benchmark,
          info.fingerprint.substr(0, 12));
  }
  return absl::OkStatus();
}

}  // namespace

Command DataListCommand() {
  return {.name = "data list",
          .arguments = "",
          .help =
              "Lists the built-in and imported data sets.\n"
              "  fsl data list --data_dir=packs",
          .flags = {"data_dir"},
          .argument_count = 0,
          .run = DataListMain};
}

}  // namespace fsl
