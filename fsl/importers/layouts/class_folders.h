#ifndef FSL_IMPORTERS_LAYOUTS_CLASS_FOLDERS_H_
#define FSL_IMPORTERS_LAYOUTS_CLASS_FOLDERS_H_

#include "absl/status/statusor.h"
#include "fsl/importers/layouts/listing.h"
#include "fsl/importers/layouts/tree.h"

namespace fsl {

// Every folder of pictures is a class, named by its path without the folders
// that all classes share and those that only divide the set (train, val, test,
// images_background, images_evaluation). A split without class folders is left
// out.
absl::StatusOr<Listing> ListClassFolders(const Tree& tree);

// Refuses names that cannot have been meant as classes, such as train and test.
absl::Status CheckClassNames(const Listing& listing,
                             const std::filesystem::path& source);

}  // namespace fsl

#endif  // FSL_IMPORTERS_LAYOUTS_CLASS_FOLDERS_H_
