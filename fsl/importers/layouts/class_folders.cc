#include "fsl/importers/layouts/class_folders.h"

#include <algorithm>
#include <optional>
#include <ranges>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "fsl/base/status.h"
#include "fsl/importers/copies.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

struct ClassFolder : Folder {
  std::optional<Split> split;
};

using Folders = std::vector<ClassFolder>;

// Whether the name says what kind of files a folder has, rather than a class.
bool IsContainer(const std::string& name) {
  constexpr std::string_view kNames[] = {
      "images",     "image",       "imgs",     "img",     "pictures",
      "photos",     "data",        "jpg",      "png",     "masks",
      "labels",     "annotations", "seg_pred", "unknown", "unlabeled",
      "unlabelled", "unsup"};
  return std::ranges::count(kNames, absl::AsciiStrToLower(name)) > 0;
}

bool IsNoClass(const std::string& name) {
  return IsContainer(name) || SplitWithin(name);
}

// A folder called "train" that holds pictures itself is a class.
bool StartsWithPart(const Folder& folder) {
  return folder.name.size() > 1 &&
         (SplitNamed(folder.name[0]) || folder.name[0] == "images_background" ||
          folder.name[0] == "images_evaluation");
}

// Such as train_set/CLASS. Unless all start so, it may be train_station/KIND.
bool StartsWithSplitsName(const Folder& folder) {
  return folder.name.size() > 1 && SplitWithin(folder.name[0]);
}

// Beside splits with class folders, those without: test/, or test/images/.
void DropUnlabelled(Folders& folders, std::vector<std::string>& dropped) {
  std::map<std::string, int> counts;
  for (const Folder& folder : folders) ++counts[folder.name[0]];
  const auto is_unlabelled = [&](const Folder& folder) {
    return counts[folder.name[0]] == 1 &&
           std::ranges::all_of(folder.name, IsNoClass);
  };
  if (std::ranges::all_of(folders, is_unlabelled) ||
      !std::ranges::all_of(folders, [&](const Folder& folder) {
        return is_unlabelled(folder) || StartsWithSplitsName(folder);
      }))
    return;
  std::erase_if(folders, [&](const Folder& folder) {
    if (is_unlabelled(folder)) dropped.push_back(folder.path);
    return is_unlabelled(folder);
  });
}

absl::Status DropLeadingFolders(Folders& folders,
                                std::vector<std::string>& dropped) {
  const auto starts_like_first = [&](const Folder& folder) {
    return folder.name.size() > 1 && folder.name[0] == folders[0].name[0];
  };
  while (true) {
    DropUnlabelled(folders, dropped);
    const bool shared = std::ranges::all_of(folders, starts_like_first);
    if (!shared && !std::ranges::all_of(folders, StartsWithSplitsName)) {
      std::set<Split> splits;
      for (const Folder& folder : folders) {
        if (StartsWithSplitsName(folder))
          splits.insert(*SplitWithin(folder.name[0]));
      }
      const auto is_part =
          splits.size() > 1 ? StartsWithSplitsName : StartsWithPart;
      const auto part = std::ranges::find_if(folders, is_part);
      if (part == folders.end()) return absl::OkStatus();
      if (const auto stray = std::ranges::find_if_not(folders, is_part);
          stray != folders.end()) {
        return InputError(
            stray->path.string(), " is not a class folder inside a split, as ",
            part->path.string(),
            " is. Move it away, or rename its split to train, val or test.");
      }
    }
    for (ClassFolder& folder : folders) {
      if (!shared && !folder.split) folder.split = SplitWithin(folder.name[0]);
      folder.name.erase(folder.name.begin());
    }
  }
}

// CLASS/images, also beside CLASS/masks, and CLASS/train beside CLASS/test.
void DropTrailingFolders(Folders& folders, std::vector<std::string>& dropped) {
  const auto last = [](const Folder& folder) {
    return absl::AsciiStrToLower(folder.name.back());
  };
  const auto is_beside = [](const std::string& name) {
    return name == "masks" || name == "labels" || name == "annotations";
  };
  const auto all_end_in = [&](const auto& holds) {
    return std::ranges::all_of(folders, [&](const Folder& folder) {
      return folder.name.size() > 1 && holds(last(folder));
    });
  };
  while (true) {
    if (all_end_in(IsContainer) && !all_end_in(is_beside)) {
      std::erase_if(folders, [&](const Folder& folder) {
        if (is_beside(last(folder))) dropped.push_back(folder.path);
        return is_beside(last(folder));
      });
    }
    const bool splits = all_end_in(SplitNamed);
    if (!splits && !all_end_in(IsContainer)) return;
    for (ClassFolder& folder : folders) {
      if (splits && !folder.split) folder.split = SplitNamed(last(folder));
      folder.name.pop_back();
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
  std::vector<std::string> dropped;
  FSL_RETURN_IF_ERROR(DropLeadingFolders(folders, dropped));
  DropTrailingFolders(folders, dropped);

  Listing listing{.root = tree.root, .is_of_folders = true};
  if (!dropped.empty()) {
    listing.notes.push_back(
        "Left out pictures that lie in no class's folder: " + SomeOf(dropped) +
        ".");
  }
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
  FSL_RETURN_IF_ERROR(CheckClassNames(listing, tree.root));
  return listing;
}

absl::Status CheckClassNames(const Listing& listing, const fs::path& source) {
  const auto keys = std::views::keys(listing.classes);
  const std::vector<std::string> names(keys.begin(), keys.end());
  std::set<Split> named, within;
  // Pickles may number their classes, as in "fc100 test 12".
  bool any_class = !listing.is_of_folders;
  for (const std::string& name : names) {
    if (name != ValidText(name)) {
      return InputError(
          source.string(), ": the class \"", ValidText(name),
          "\" has a name that is not UTF-8. Rename its folder, as "
          "convmv does, or import its archive with --encoding.");
    }
    if (const auto split = SplitNamed(name)) named.insert(*split);
    if (const auto split = SplitWithin(name)) within.insert(*split);
    for (const std::string_view part : absl::StrSplit(name, '/'))
      any_class = any_class || !IsNoClass(std::string(part));
  }
  // Unlike cat_train and dog_train.
  const bool one_split = within.size() == 1 && named.empty();
  if (named.size() < 2 && (any_class || one_split)) return absl::OkStatus();
  return InputError(source.string(), " would have the classes ", SomeOf(names),
                    ", which name splits or kinds of files. Give each class a "
                    "folder, or add a table with the columns file and label.");
}

}  // namespace fsl
