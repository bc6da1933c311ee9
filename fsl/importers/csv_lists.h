// Data sets whose labels are in tables: train.csv, val.csv and test.csv, one
// table of files and labels, or that of ISIC or ChestX.

#ifndef FSL_IMPORTERS_CSV_LISTS_H_
#define FSL_IMPORTERS_CSV_LISTS_H_

#include <filesystem>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/importers/listing.h"
#include "fsl/importers/tree.h"

namespace fsl {

// By its extension.
bool IsTable(const std::filesystem::path& file);

// The shallowest that give labels; empty if none do.
std::vector<std::filesystem::path> FindTables(const Tree& tree);

absl::StatusOr<Listing> ReadCsvLists(
    const std::vector<std::filesystem::path>& tables, const Tree& pictures);

}  // namespace fsl

#endif  // FSL_IMPORTERS_CSV_LISTS_H_
