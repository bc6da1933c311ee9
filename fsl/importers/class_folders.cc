#include "fsl/importers/class_folders.h"

#include <algorithm>
#include <optional>

#include "absl/strings/str_join.h"
#include "fsl/base/status.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

struct ClassFolder : Folder {
  std::optional<Split> split;
};

// A folder called "train" that holds pictures itself is a class.
bool StartsWithPart(const Folder& folder) {
  return folder.name.size() > 1 &&
         (SplitNamed(folder.name[0]) || folder.name[0] == "images_background" ||
          folder.name[0] == "images_evaluation");
}

// Shortens the folders' names to their classes' names.
absl::Status DropLeadingFolders(std::vector<ClassFolder>& folders) {
  const auto starts_like_first = [&](const Folder& folder) {
    return folder.name.size() > 1 && folder.name[0] == folders[0].name[0];
  };
  while (true) {
    const bool shared = std::ranges::all_of(folders, starts_like_first);
    const auto part = std::ranges::find_if(folders, StartsWithPart);
    if (!shared && part == folders.end()) return absl::OkStatus();
    const auto stray = std::ranges::find_if_not(folders, StartsWithPart);
    if (!shared && stray != folders.end()) {
      return InputError(
          stray->path.string(), " is not a class folder inside a split, as ",
          part->path.string(), " is. Move it, or import one split's folder.");
    }
    for (ClassFolder& folder : folders) {
      if (!shared && !folder.split) folder.split = SplitNamed(folder.name[0]);
      folder.name.erase(folder.name.begin());
    }
  }
}

}  // namespace

absl::StatusOr<Listing> ListClassFolders(const Tree& tree) {
  std::vector<ClassFolder> folders;
  std::vector<fs::path> skipped = tree.documents;
  skipped.insert(skipped.end(), tree.without_pictures.begin(),
                 tree.without_pictures.end());
  for (const Folder& folder : tree.folders) {
    if (folders.empty() ||
        std::ranges::mismatch(folder.name, folders.back().name).in1 !=
            folder.name.end()) {
      folders.push_back({folder, {}});
    } else if (folder.name.empty()) {  // such as a preview beside the classes
      for (const std::string& picture : folder.pictures)
        skipped.push_back(folder.path / picture);
    } else {
      return InputError((folder.path / folder.pictures[0]).string(),
                        " lies beside a folder of pictures, ",
                        folders.back().path.string(),
                        ", so its class is unclear. Give each class one folder "
                        "with no other pictures below it.");
    }
  }
  if (folders.size() < 2) {
    return InputError(
        folders.empty()
            ? absl::StrCat("There are no pictures in ", tree.root.string())
            : absl::StrCat("All pictures are in one folder, ",
                           folders[0].path.string()),
        ". Name a folder that holds a folder for each class, or a table with "
        "the columns file and label; `fsl data import --help` lists the "
        "forms.");
  }
  FSL_RETURN_IF_ERROR(DropLeadingFolders(folders));

  Listing listing;
  for (const ClassFolder& folder : folders) {
    ListedClass& listed = listing.Class(absl::StrJoin(folder.name, "/"));
    for (const std::string& picture : folder.pictures)
      listed.items.push_back({folder.path / picture});
    if (folder.split) listed.splits.insert(*folder.split);
  }
  if (!skipped.empty()) {
    listing.notes.push_back(absl::StrCat(
        "Skipped what is not a picture in a class folder: ",
        std::ranges::min(skipped).string(),
        skipped.size() > 1 ? absl::StrCat(" and ", skipped.size() - 1, " more.")
                           : "."));
  }
  return listing;
}

}  // namespace fsl
