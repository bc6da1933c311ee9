#ifndef FSL_IMPORTERS_PICTURES_CONTACT_SHEET_H_
#define FSL_IMPORTERS_PICTURES_CONTACT_SHEET_H_

#include <filesystem>

#include "absl/status/status.h"
#include "fsl/packs/pack.h"

namespace fsl {

// A PNG with a row of up to 10 images for each of up to 20 evenly spaced
// classes.
absl::Status WriteContactSheet(const Pack& pack,
                               const std::filesystem::path& file);

}  // namespace fsl

#endif  // FSL_IMPORTERS_PICTURES_CONTACT_SHEET_H_
