#include "fsl/importers/layouts/tree.h"

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/ascii.h"
#include "fsl/base/status.h"
#include "fsl/importers/pictures/decode.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxDepth = 32;
constexpr int64_t kMaxEntries = 20'000'000;

struct Walk {
  Tree tree;
  std::map<fs::path, fs::path> visited;  // by canonical path
  int64_t entries = 0;
};

bool IsHidden(const std::string& name) {
  return name.starts_with('.') || name == "__MACOSX" || name == "@eaDir" ||
         name == "Thumbs.db" || name == "desktop.ini";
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
    std::string name = entry->path().filename();
    if (IsHidden(name)) continue;
    if (std::error_code ignored; entry->is_directory(ignored)) {
      children.insert(std::move(name));
    } else if (IsPicture(*entry)) {
      folder.pictures.push_back(std::move(name));
    } else {
      walk.tree.documents.push_back(*entry);
    }
  }
  if (error) {
    return InputError("Cannot list ", folder.path.string(), ": ",
                      error.message(), ". Check the path and its permissions.");
  }
  for (const std::string& name : children) {
    Folder child = {folder.path / name, folder.name};
    child.name.push_back(name);
    FSL_RETURN_IF_ERROR(Visit(std::move(child), walk));
  }
  std::ranges::sort(folder.pictures);
  if (!folder.pictures.empty()) {
    walk.tree.folders.push_back(std::move(folder));
  } else if (children.empty()) {
    walk.tree.without_pictures.push_back(folder.path);
  }
  return absl::OkStatus();
}

}  // namespace

std::string LowerName(const fs::path& path) {
  return absl::AsciiStrToLower(path.filename().string());
}

std::optional<fs::path> Tree::Find(std::string_view name) const {
  const auto found = std::ranges::find(documents, name, LowerName);
  return found == documents.end() ? std::nullopt : std::optional(*found);
}

int64_t Tree::Pictures() const {
  int64_t count = 0;
  for (const Folder& folder : folders) count += std::ssize(folder.pictures);
  return count;
}

Tree Tree::Below(const fs::path& folder) const {
  Tree below{folder};
  const fs::path way = folder.lexically_relative(root);
  const std::vector<std::string> start(way.begin(), way.end());
  for (const Folder& each : folders) {
    if (std::ranges::mismatch(start, each.name).in1 != start.end()) continue;
    below.folders.push_back(
        {each.path,
         {each.name.begin() + start.size(), each.name.end()},
         each.pictures});
  }
  return below;
}

absl::StatusOr<Tree> WalkTree(const fs::path& root) {
  Walk walk{.tree = {root}};
  // A link to a folder above the root is a loop too.
  std::error_code error;
  for (fs::path above = fs::canonical(root, error);
       above.has_relative_path();) {
    above = above.parent_path();
    walk.visited.emplace(above, above);
  }
  FSL_RETURN_IF_ERROR(Visit({root}, walk));
  std::ranges::sort(walk.tree.documents, {}, [](const fs::path& path) {
    return std::pair(std::ranges::count(path.native(), '/'),
                     std::string_view(path.native()));
  });
  return std::move(walk.tree);
}

}  // namespace fsl
