#include "fsl/importers/class_folders.h"

#include <algorithm>
#include <optional>
#include <system_error>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "fsl/base/status.h"
#include "fsl/importers/decode.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxDepth = 32;
constexpr int64_t kMaxEntries = 20'000'000;

// A folder that holds pictures.
struct Folder {
  fs::path path;
  std::vector<std::string> name;  // the path below the root
  std::vector<fs::path> pictures;
  std::optional<Split> split;
};

struct Walk {
  std::vector<Folder> folders;
  std::vector<fs::path> skipped;
  std::map<fs::path, fs::path> visited;  // by canonical path
  int64_t entries = 0;
};

bool IsHidden(const std::string& name) {
  return name.starts_with('.') || name == "__MACOSX" || name == "@eaDir";
}

absl::Status Visit(Folder folder, Walk& walk) {
  std::error_code error;
  const auto [first, is_new] =
      walk.visited.emplace(fs::canonical(folder.path, error), folder.path);
  if (!is_new) {
    return InputError(folder.path.string(), " and ", first->second.string(),
                      " are the same folder. Remove the symbolic link.");
  }
  std::set<std::string> children;
  for (fs::directory_iterator entry(folder.path, error), end; entry != end;
       entry.increment(error)) {
    if (++walk.entries > kMaxEntries || folder.name.size() > kMaxDepth) {
      return InputError(folder.path.string(), " is past the limit of ",
                        kMaxEntries, " files or ", kMaxDepth,
                        " levels. Name the folder that holds the classes.");
    }
    const std::string name = entry->path().filename();
    if (IsHidden(name)) continue;
    if (std::error_code ignored; entry->is_directory(ignored)) {
      children.insert(name);
    } else {
      (IsPicture(*entry) ? folder.pictures : walk.skipped).push_back(*entry);
    }
  }
  if (error) {
    return InputError("Cannot list ", folder.path.string(), ": ",
                      error.message(), ". Check its permissions.");
  }

  const size_t before = walk.folders.size();
  for (const std::string& name : children) {
    Folder child = {folder.path / name, folder.name, {}, {}};
    child.name.push_back(name);
    FSL_RETURN_IF_ERROR(Visit(std::move(child), walk));
  }
  std::ranges::sort(folder.pictures);
  if (folder.pictures.empty()) {
    if (children.empty()) walk.skipped.push_back(folder.path);
  } else if (walk.folders.size() == before) {
    walk.folders.push_back(std::move(folder));
  } else if (folder.name.empty()) {  // such as a preview beside the classes
    std::ranges::copy(folder.pictures, std::back_inserter(walk.skipped));
  } else {
    return InputError(folder.pictures[0].string(),
                      " lies beside a folder of pictures, ",
                      walk.folders.back().path.string(),
                      ", so its class is unclear. Give each class one folder "
                      "with no other pictures below it.");
  }
  return absl::OkStatus();
}

std::optional<Split> SplitNamed(const std::string& folder) {
  const std::string name = absl::AsciiStrToLower(folder);
  if (name == "train" || name == "training") return Split::kTrain;
  if (name == "val" || name == "valid" || name == "validation") {
    return Split::kVal;
  }
  if (name == "test" || name == "testing") return Split::kTest;
  return std::nullopt;
}

// A folder called "train" that holds pictures itself is a class.
bool StartsWithPart(const Folder& folder) {
  return folder.name.size() > 1 &&
         (SplitNamed(folder.name[0]) || folder.name[0] == "images_background" ||
          folder.name[0] == "images_evaluation");
}

// Shortens the folders' names to their classes' names.
absl::Status DropLeadingFolders(std::vector<Folder>& folders) {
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
    for (Folder& folder : folders) {
      if (!shared && !folder.split) folder.split = SplitNamed(folder.name[0]);
      folder.name.erase(folder.name.begin());
    }
  }
}

}  // namespace

absl::StatusOr<Listing> ListClassFolders(const fs::path& root) {
  Walk walk;
  // A link to a folder above the root is a loop too.
  std::error_code error;
  for (fs::path above = fs::canonical(root, error);
       above.has_relative_path();) {
    above = above.parent_path();
    walk.visited.emplace(above, above);
  }
  FSL_RETURN_IF_ERROR(Visit({root, {}, {}, {}}, walk));
  if (walk.folders.size() < 2) {
    return InputError(
        walk.folders.empty()
            ? absl::StrCat("There are no pictures in ", root.string())
            : absl::StrCat("All pictures are in one folder, ",
                           walk.folders[0].path.string()),
        ". Name a folder that holds a folder for each class, or one that holds "
        "images/ with train.csv, val.csv and test.csv.");
  }
  FSL_RETURN_IF_ERROR(DropLeadingFolders(walk.folders));

  Listing listing;
  for (Folder& folder : walk.folders) {
    ListedClass& listed = listing.Class(absl::StrJoin(folder.name, "/"));
    std::ranges::move(folder.pictures, std::back_inserter(listed.files));
    if (folder.split) listed.splits.insert(*folder.split);
  }
  if (!walk.skipped.empty()) {
    listing.notes.push_back(absl::StrCat(
        "Skipped what is not a picture in a class folder: ",
        std::ranges::min(walk.skipped).string(),
        walk.skipped.size() > 1
            ? absl::StrCat(" and ", walk.skipped.size() - 1, " more.")
            : "."));
  }
  return listing;
}

}  // namespace fsl
