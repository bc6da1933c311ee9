#ifndef FSL_IMPORTERS_LISTED_FILES_H_
#define FSL_IMPORTERS_LISTED_FILES_H_

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/importers/listing.h"
#include "fsl/importers/tree.h"

namespace fsl {

// Makes a listing from rows that name files. A row means the picture of the
// tree whose path ends most like it, so lists survive a move. Case, the kind of
// slash and a missing extension do not matter.
class ListedFiles {
 public:
  explicit ListedFiles(const Tree& tree);

  // `place` is the list's name and line. Refuses a file that is ambiguous or
  // comes twice.
  absl::Status Add(const std::string& place, const std::string& file,
                   const std::string& label,
                   std::optional<Split> split = std::nullopt);
  // Names the missing files together. `form` says what was read.
  absl::StatusOr<Listing> Finish(const std::string& form) &&;

 private:
  using Picture = std::pair<const Folder*, const std::string*>;

  // Both are empty if there is none.
  absl::StatusOr<std::string> Locate(const std::string& file,
                                     const std::string& label);
  std::string ByRank(const std::string& name);

  const Tree& tree_;
  // By NAME and FOLDER/NAME, each with and without the extension.
  std::unordered_multimap<std::string, Picture> pictures_;
  std::unordered_map<std::string, const Folder*> folders_;
  std::map<const Folder*, std::vector<std::string>> ranked_;
  std::unordered_map<std::string, std::string> places_;  // by file
  std::vector<std::string> missing_;
  size_t rows_ = 0;
  Listing listing_;
};

}  // namespace fsl

#endif  // FSL_IMPORTERS_LISTED_FILES_H_
