#include "fsl/importers/loose_pictures.h"

#include "absl/strings/str_join.h"
#include "fsl/base/status.h"
#include "fsl/importers/class_folders.h"
#include "fsl/importers/squares.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

constexpr int64_t kMaxBytes = int64_t{8} << 30;

absl::StatusOr<Pack> InMemory(const Listing& listing, const fs::path& source,
                              int size, int64_t limit) {
  PackInfo info{.size = size};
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
  const auto pixels = std::make_shared<std::vector<uint8_t>>();
  std::vector<std::string> broken;
  for (const absl::StatusOr<Square>& square : LoadSquares(items, {size})) {
    if (square.ok()) {
      pixels->insert(pixels->end(), square->pixels.begin(),
                     square->pixels.end());
    } else {
      broken.emplace_back(square.status().message());
    }
  }
  if (broken.empty()) return Pack(info, {pixels, pixels->data()});
  return InputError("Cannot use these files:\n  ",
                    absl::StrJoin(broken, "\n  "), "\nReplace or remove them.");
}

}  // namespace

absl::StatusOr<Pack> ReadExamples(const fs::path& folder, int size,
                                  int64_t limit) {
  FSL_ASSIGN_OR_RETURN(const Tree tree, WalkTree(folder));
  if (tree.folders.size() < 2)
    return InputError(
        folder.string(),
        " needs a folder of pictures for each of at least 2 classes.");
  FSL_ASSIGN_OR_RETURN(const Listing listing, ListClassFolders(tree));
  return InMemory(listing, folder, size, limit);
}

absl::StatusOr<LoosePictures> ReadLoosePictures(const fs::path& path,
                                                int size) {
  Tree tree{.folders = {{path.parent_path(), {}, {path.filename()}}}};
  if (!fs::is_regular_file(path)) {
    FSL_ASSIGN_OR_RETURN(tree, WalkTree(path));
  }
  std::map<std::string, fs::path> files;
  for (const Folder& folder : tree.folders) {
    for (const std::string& picture : folder.pictures)
      files[fs::path(absl::StrJoin(folder.name, "/")) / picture] =
          folder.path / picture;
  }
  Listing listing;
  std::vector<std::string> names;
  for (const auto& [name, file] : files) {
    names.push_back(name);
    listing.Class("").items.push_back({file});
  }
  FSL_ASSIGN_OR_RETURN(const Pack pack, InMemory(listing, path, size,
                                                 kMaxBytes / ImageBytes(size)));
  return LoosePictures{pack, names};
}

}  // namespace fsl
