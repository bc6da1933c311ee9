#include "fsl/importers/layouts/pickle_names.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

constexpr std::pair<std::string_view, std::string_view> kFamilies[] = {
    {"mini-imagenet-cache", "mini_imagenet"},
    {"miniimagenet_category", "mini_imagenet"},
    {"cifar_fs_", "cifar_fs"},
    {"fc100_", "fc100"},
    {"_labels.pkl", "tiered_imagenet"}};

}  // namespace

std::string Family(const fs::path& file) {
  for (const auto& [part, benchmark] : kFamilies) {
    if (absl::StrContains(LowerName(file), part)) return std::string(benchmark);
  }
  return "";
}

std::optional<Split> SplitOfFile(const fs::path& file) {
  const std::string name = LowerName(file.stem());
  if ((file.extension() != ".pkl" && file.extension() != ".pickle") ||
      name.ends_with("images_png") || name.ends_with("train_phase_val") ||
      name.ends_with("train_phase_test"))
    return std::nullopt;
  for (const std::string_view word :
       absl::StrSplit(name, absl::ByAnyChar("-_"))) {
    if (const auto split = SplitNamed(word)) return split;
  }
  return std::nullopt;
}

std::optional<fs::path> CifarFolder(const Tree& tree) {
  const auto meta = tree.Find("meta");
  if (!meta || !fs::is_regular_file(meta->parent_path() / "train"))
    return std::nullopt;
  return meta->parent_path();
}

bool HasPickles(const Tree& tree) {
  return CifarFolder(tree) ||
         std::ranges::any_of(tree.documents, [&](const fs::path& file) {
           return SplitOfFile(file) &&
                  (tree.folders.empty() || !Family(file).empty());
         });
}

}  // namespace fsl
