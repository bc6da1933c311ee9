// Data sets whose labels are in tables.

#ifndef FSL_IMPORTERS_LAYOUTS_TABLES_H_
#define FSL_IMPORTERS_LAYOUTS_TABLES_H_

#include <filesystem>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/importers/layouts/label_table.h"
#include "fsl/importers/layouts/listing.h"

namespace fsl {

// That of ISIC or ChestX.
bool IsBenchmarkTable(const std::filesystem::path& file);

// Without classes if the tables only list pictures. `root` holds them.
absl::StatusOr<Listing> ReadTables(
    const std::vector<std::filesystem::path>& tables,
    const std::filesystem::path& root, const PictureIndex& pictures,
    const LabelColumns& columns);

}  // namespace fsl

#endif  // FSL_IMPORTERS_LAYOUTS_TABLES_H_
