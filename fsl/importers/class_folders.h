#ifndef FSL_IMPORTERS_CLASS_FOLDERS_H_
#define FSL_IMPORTERS_CLASS_FOLDERS_H_

#include <filesystem>

#include "absl/status/statusor.h"
#include "fsl/importers/listing.h"

namespace fsl {

// Every folder of pictures under `root` is a class, named by its path without
// the leading folders that all classes share and those that only divide the set
// (train, val, test, images_background, images_evaluation). Follows symbolic
// links, and skips hidden files and files that are not pictures.
absl::StatusOr<Listing> ListClassFolders(const std::filesystem::path& root);

}  // namespace fsl

#endif  // FSL_IMPORTERS_CLASS_FOLDERS_H_
