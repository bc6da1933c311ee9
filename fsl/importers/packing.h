#ifndef FSL_IMPORTERS_PACKING_H_
#define FSL_IMPORTERS_PACKING_H_

#include <filesystem>
#include <string>

#include "absl/status/status.h"
#include "fsl/importers/benchmarks/class_split.h"
#include "fsl/importers/import.h"

namespace fsl {

// Decodes a class at a time into the pack at `path`. An image that occurs in
// two splits stays in the later alone, unless the split is a benchmark's own.
// One that a class has twice stays once, unless that benchmark is also whole.
absl::Status WritePack(const Listing& listing, const ClassSplit& split,
                       const std::string& benchmark,
                       const std::filesystem::path& path,
                       const ImportOptions& options);

}  // namespace fsl

#endif  // FSL_IMPORTERS_PACKING_H_
