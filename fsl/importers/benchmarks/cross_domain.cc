// Benchmarks that are a part of a larger folder of classes.

#include <algorithm>

#include "fsl/base/random.h"
#include "fsl/base/status.h"
#include "fsl/importers/layouts/class_folders.h"
#include "fsl/importers/layouts/forms.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

constexpr size_t kPlacesClasses = 365, kPlacesImages = 200;
constexpr size_t kCropClasses = 38;
constexpr size_t kPlantaeClasses = 200, kPlantaeImages = 600;

// The folder called `name` that holds a class for which `holds` is true.
std::optional<fs::path> Parent(const Tree& tree, std::string_view name,
                               const auto& holds) {
  for (const Folder& folder : tree.folders) {
    if (!folder.name.empty() && LowerName(folder.path.parent_path()) == name &&
        holds(folder))
      return folder.path.parent_path();
  }
  return std::nullopt;
}

absl::StatusOr<Listing> ListPart(const Tree& tree, const fs::path& part,
                                 const char* benchmark) {
  FSL_ASSIGN_OR_RETURN(
      Listing listing,
      ListClassFolders(part == tree.root ? tree : tree.Below(part)));
  listing.benchmark = benchmark;
  listing.notes.push_back("Read the classes in " + part.string() + ".");
  return listing;
}

void NarrowPlaces(Listing& listing) {
  size_t place = 0;
  for (auto& [name, listed] : listing.classes) {
    listed.items.resize(std::min(listed.items.size(), kPlacesImages));
    listed.splits = {SplitByFours(place++)};
  }
  listing.notes.emplace_back(
      "Took the first 200 files of each class, as the Places benchmark does.");
}

void NarrowPlantae(Listing& listing) {
  std::vector<std::pair<std::string, ListedClass>> classes(
      listing.classes.begin(), listing.classes.end());
  // The benchmark numbers its classes from the smallest to the largest.
  std::ranges::stable_sort(classes, {},
                           [](const auto& c) { return c.second.items.size(); });
  classes.erase(classes.begin(), classes.end() - kPlantaeClasses);
  listing.classes.clear();
  for (size_t place = 0; place < kPlantaeClasses; ++place) {
    const auto& [name, all] = classes[place];
    ListedClass& kept = listing.Class(name);
    kept.splits = {SplitByFours(place)};
    for (const int64_t i :
         RandomStream(RandomKey().Fork(name))
             .Choose(std::min(all.items.size(), kPlantaeImages),
                     all.items.size()))
      kept.items.push_back(all.items[i]);
  }
  listing.departures.emplace_back(
      "Plantae was rebuilt from its 200 largest classes, with our own draw of "
      "at most 600 images each, so it is not the published lists' set.");
}

}  // namespace

absl::StatusOr<Listing> ReadFolders(const Tree& tree) {
  const auto is_places = [](const Folder& folder) {
    return LowerName(folder.path.parent_path().parent_path()) ==
           "places365_standard";
  };
  const auto is_crop = [](const Folder& folder) {
    return folder.name.back() == "Apple___Apple_scab";
  };
  if (const auto part = Parent(tree, "train", is_places)) {
    FSL_ASSIGN_OR_RETURN(Listing listing, ListPart(tree, *part, "places"));
    if (listing.classes.size() == kPlacesClasses) NarrowPlaces(listing);
    return listing;
  }
  if (const auto part = Parent(tree, "train", is_crop)) {
    absl::StatusOr<Listing> listing = ListPart(tree, *part, "crop_disease");
    if (listing.ok() && listing->classes.size() == kCropClasses) return listing;
  }
  if (const auto part =
          Parent(tree, "plantae", [](const Folder&) { return true; })) {
    FSL_ASSIGN_OR_RETURN(Listing listing, ListPart(tree, *part, "plantae"));
    if (listing.classes.size() >= kPlantaeClasses) {
      NarrowPlantae(listing);
      return listing;
    }
  }
  if (const auto ids = tree.Find("wnids.txt");
      ids && fs::exists(ids->parent_path() / "val/val_annotations.txt")) {
    FSL_ASSIGN_OR_RETURN(
        Listing listing,
        ListPart(tree, ids->parent_path() / "train", "tiny_imagenet"));
    listing.notes.emplace_back(
        "Tiny ImageNet's val/ and test/ divide its images and not its classes, "
        "and are left out.");
    return listing;
  }
  return ListClassFolders(tree);
}

}  // namespace fsl
