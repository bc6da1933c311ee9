#ifndef FSL_IMPORTERS_LAYOUTS_PICTURE_INDEX_H_
#define FSL_IMPORTERS_LAYOUTS_PICTURE_INDEX_H_

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/importers/layouts/listing.h"
#include "fsl/importers/layouts/tree.h"

namespace fsl {

// Finds what a list's row names: the picture whose path ends most like it, so
// that lists survive a move. Case, the kind of slash, a missing extension and
// an address's escapes do not matter, nor what Label Studio puts before a name.
class PictureIndex {
 public:
  // What else is known of a listed file, to tell equal names apart.
  struct Hints {
    std::string label;
    std::filesystem::path folder;  // of the list
    std::optional<Split> split;
  };

  explicit PictureIndex(const Tree& tree);

  const Tree& tree() const { return tree_; }
  // Whether any folder has a picture of that name.
  bool Has(std::string_view file) const;
  // Whether a folder of that name has it.
  bool Has(std::string_view folder, std::string_view file) const;
  // Empty if there is none, and an error if two fit equally.
  absl::StatusOr<std::string> Locate(const std::string& file,
                                     const Hints& hints) const;
  // Null if there is none.
  absl::StatusOr<const Folder*> LocateFolder(const std::string& path) const;

 private:
  using Picture = std::pair<const Folder*, const std::string*>;

  // In lower case, and ending in a picture's name if any spelling does.
  std::vector<std::string> Parts(std::string_view file) const;
  std::string ByRank(const std::string& name) const;

  const Tree& tree_;
  // By NAME and FOLDER/NAME, each with and without the extension.
  std::unordered_multimap<std::string, Picture> pictures_;
  std::unordered_multimap<std::string, const Folder*> folders_;
  mutable std::map<const Folder*, std::vector<std::string>> ranked_;
};

}  // namespace fsl

#endif  // FSL_IMPORTERS_LAYOUTS_PICTURE_INDEX_H_
