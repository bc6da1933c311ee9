#include "fsl/importers/loose_pictures.h"

#include <algorithm>

#include "fsl/base/status.h"
#include "fsl/importers/layouts/class_folders.h"

namespace fsl {

LoosePictures::LoosePictures(Listing listing)
    : listing_(std::make_unique<Listing>(std::move(listing))) {
  for (const auto& [name, listed] : listing_->classes) {
    classes_.push_back({name, Split::kTest, size(), std::ssize(listed.items)});
    items_.insert(items_.end(), listed.items.begin(), listed.items.end());
  }
}

absl::StatusOr<LoosePictures> LoosePictures::InClassFolders(
    const std::filesystem::path& folder, int64_t limit) {
  FSL_ASSIGN_OR_RETURN(const Tree tree, WalkTree(folder));
  Listing listing;
  if (tree.folders.size() >= 2) {
    FSL_ASSIGN_OR_RETURN(listing, ListClassFolders(tree));
  }
  if (listing.classes.size() < 2)
    return InputError(
        folder.string(),
        " needs a folder of pictures for each of at least 2 classes.");
  if (listing.Images() <= limit) return LoosePictures(std::move(listing));
  return InputError(folder.string(), " has ", listing.Images(),
                    " pictures. Name a folder with at most ", limit, ".");
}

absl::StatusOr<LoosePictures> LoosePictures::Below(
    const std::filesystem::path& path) {
  const std::filesystem::path whole = std::filesystem::absolute(path);
  Tree tree{whole.parent_path(),
            {{whole.parent_path(), {}, {whole.filename()}}}};
  if (!std::filesystem::is_regular_file(whole)) {
    FSL_ASSIGN_OR_RETURN(tree, WalkTree(whole));
  }
  Listing listing{.root = tree.root};
  std::vector<Item>& items = listing.Class("").items;
  for (const Folder& folder : tree.folders) {
    for (const std::string& picture : folder.pictures)
      items.push_back({folder.path / picture});
  }
  if (items.empty())
    return InputError(path.string(),
                      " has no pictures. Name a picture, or a folder of them.");
  std::ranges::sort(items, {}, &Item::file);
  return LoosePictures(std::move(listing));
}

std::vector<absl::StatusOr<Square>> LoosePictures::Read(
    std::span<const int64_t> pictures) {
  std::vector<Item> some;
  for (const int64_t picture : pictures) some.push_back(items_[picture]);
  return loader_->Load(some);
}

}  // namespace fsl
