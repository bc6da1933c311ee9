#ifndef FSL_IMPORTERS_LAYOUTS_TREE_H_
#define FSL_IMPORTERS_LAYOUTS_TREE_H_

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace fsl {

// A folder that holds pictures.
struct Folder {
  std::filesystem::path path;
  std::vector<std::string> name;      // the path below the root
  std::vector<std::string> pictures;  // their names, in order
};

// What lies under a folder, without hidden files and systems' litter.
struct Tree {
  // The shallowest document of that name, in lower case.
  std::optional<std::filesystem::path> Find(std::string_view name) const;
  int64_t Pictures() const;
  // The pictures under one of its folders.
  Tree Below(const std::filesystem::path& folder) const;

  std::filesystem::path root;
  std::vector<Folder> folders;  // each after those within it
  // The files that are not pictures, shallowest first.
  std::vector<std::filesystem::path> documents;
  std::vector<std::filesystem::path> without_pictures;  // innermost folders
};

// Follows symbolic links, and refuses to reach a folder twice.
absl::StatusOr<Tree> WalkTree(const std::filesystem::path& root);

// The file's name in lower case.
std::string LowerName(const std::filesystem::path& path);

}  // namespace fsl

#endif  // FSL_IMPORTERS_LAYOUTS_TREE_H_
