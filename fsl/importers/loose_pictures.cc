#include "fsl/importers/loose_pictures.h"

#include <algorithm>
#include <ranges>

#include "absl/strings/str_join.h"
#include "fsl/base/status.h"
#include "fsl/importers/layouts/class_folders.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

constexpr int64_t kMaxBytes = int64_t{8} << 30;

absl::StatusOr<Pack> InMemory(const Listing& listing, const fs::path& source,
                              const SquareRecipe& recipe, int64_t limit) {
  PackInfo info{.size = recipe.size};
  std::vector<Item> items;
  for (const auto& [name, listed] : listing.classes) {
    info.classes.push_back(
        {name, Split::kTest, std::ssize(items), std::ssize(listed.items)});
    items.insert(items.end(), listed.items.begin(), listed.items.end());
  }
  if (items.empty() || std::ssize(items) > limit) {
    return InputError(source.string(), " has ", items.size(),
                      " pictures. Name a folder with 1 to ", limit, ".");
  }
  for (const Item& item : items)
    info.files.append(item.NameIn(listing.root)).push_back('\0');
  const auto pixels = std::make_shared<std::vector<uint8_t>>();
  std::vector<std::string> broken;
  SquareLoader loader(listing, recipe);
  for (const absl::StatusOr<Square>& square : loader.Load(items)) {
    if (square.ok()) {
      pixels->insert(pixels->end(), square->pixels.begin(),
                     square->pixels.end());
    } else if (absl::IsInvalidArgument(square.status())) {
      broken.emplace_back(square.status().message());
    } else {
      return square.status();
    }
  }
  info.range = loader.recipe().decoding.range;
  if (broken.empty()) return Pack(info, {pixels, pixels->data()});
  return InputError("Cannot use these files:\n  ",
                    absl::StrJoin(broken, "\n  "), "\nReplace or remove them.");
}

absl::StatusOr<Listing> ListExamples(const fs::path& folder) {
  FSL_ASSIGN_OR_RETURN(const Tree tree, WalkTree(folder));
  if (tree.folders.size() >= 2) return ListClassFolders(tree);
  return InputError(
      folder.string(),
      " needs a folder of pictures for each of at least 2 classes.");
}

// As one class, in the order of their paths.
absl::StatusOr<Listing> ListQueries(const fs::path& path) {
  Tree tree{path.parent_path(), {{path.parent_path(), {}, {path.filename()}}}};
  if (!fs::is_regular_file(path)) {
    FSL_ASSIGN_OR_RETURN(tree, WalkTree(path));
  }
  Listing listing{.root = tree.root};
  std::vector<Item>& items = listing.Class("").items;
  for (const Folder& folder : tree.folders) {
    for (const std::string& picture : folder.pictures)
      items.push_back({folder.path / picture});
  }
  std::ranges::sort(items, {}, &Item::file);
  return listing;
}

}  // namespace

absl::StatusOr<LoosePictures> ReadLoosePictures(const fs::path& examples,
                                                int64_t limit,
                                                const fs::path& queries,
                                                SquareRecipe recipe) {
  FSL_ASSIGN_OR_RETURN(const Listing classes, ListExamples(examples));
  FSL_ASSIGN_OR_RETURN(const Listing loose, ListQueries(fs::absolute(queries)));
  FSL_ASSIGN_OR_RETURN(const Pack known,
                       InMemory(classes, examples, recipe, limit));
  if (known.info().range) recipe.decoding.range = known.info().range;
  FSL_ASSIGN_OR_RETURN(
      const Pack unknown,
      InMemory(loose, queries, recipe, kMaxBytes / ImageBytes(recipe.size)));
  const std::span<const uint8_t> first = known.Pixels(0);
  if (std::ranges::all_of(std::views::iota(int64_t{1}, known.images()),
                          [&](int64_t i) {
                            return std::ranges::equal(known.Pixels(i), first);
                          })) {
    return InputError("All pictures in ", examples.string(),
                      " come out alike. If they are not, choose another "
                      "--range or --bands.");
  }
  return LoosePictures{known, unknown};
}

}  // namespace fsl
