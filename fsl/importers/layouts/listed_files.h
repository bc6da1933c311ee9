#ifndef FSL_IMPORTERS_LAYOUTS_LISTED_FILES_H_
#define FSL_IMPORTERS_LAYOUTS_LISTED_FILES_H_

#include <string>
#include <unordered_map>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/importers/layouts/listing.h"
#include "fsl/importers/layouts/picture_index.h"

namespace fsl {

// Makes a listing from rows that name files.
class ListedFiles {
 public:
  explicit ListedFiles(const PictureIndex& index) : index_(index) {}

  // `place` is the list's name and line. Refuses a file that is ambiguous or
  // has two labels. Without a split, the picture's folder may give one.
  absl::Status Add(const std::string& place, const std::string& file,
                   const PictureIndex::Hints& row);
  // Names the missing files together. `form` says what was read.
  absl::StatusOr<Listing> Finish(const std::string& form) &&;

 private:
  const PictureIndex& index_;
  // The place and the class, by file.
  std::unordered_map<std::string, std::pair<std::string, const ListedClass*>>
      seen_;
  std::vector<std::string> missing_;
  size_t rows_ = 0;
  Listing listing_;
};

}  // namespace fsl

#endif  // FSL_IMPORTERS_LAYOUTS_LISTED_FILES_H_
