// The form of Ravi and Larochelle's miniImageNet: a folder images/, and
// train.csv, val.csv and test.csv beside it or in split/.

#ifndef FSL_IMPORTERS_CSV_LISTS_H_
#define FSL_IMPORTERS_CSV_LISTS_H_

#include <filesystem>

#include "absl/status/statusor.h"
#include "fsl/importers/listing.h"

namespace fsl {

// Whether `root` holds images/ and at least one of the lists.
bool HasCsvLists(const std::filesystem::path& root);

// Refuses a missing list, a file that is listed twice or lies outside images/,
// and listed files that do not exist.
absl::StatusOr<Listing> ReadCsvLists(const std::filesystem::path& root);

}  // namespace fsl

#endif  // FSL_IMPORTERS_CSV_LISTS_H_
