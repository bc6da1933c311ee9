#ifndef FSL_IMPORTERS_LAYOUTS_TABLE_FORMATS_H_
#define FSL_IMPORTERS_LAYOUTS_TABLE_FORMATS_H_

#include <filesystem>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "fsl/base/csv.h"

namespace fsl {

// By its extension: CSV, TSV, text, JSON or JSON lines.
bool IsTable(const std::filesystem::path& file);

// Refuses a table of a kind that is not read, such as Parquet.
absl::Status CheckTableKind(const std::filesystem::path& file);

// Reads a table in which some column names pictures. The header of a text table
// is the first row with a known column's name, or else a full row above the
// pictures; without one, the columns are called 1, 2 and so on. JSON is a list
// of records, whose nested keys are joined by slashes, or an object that maps
// files to labels or labels to files.
absl::StatusOr<CsvTable> ReadAnyTable(
    const std::filesystem::path& file,
    absl::FunctionRef<bool(std::string_view)> is_picture,
    absl::FunctionRef<bool(std::string_view)> is_column);

}  // namespace fsl

#endif  // FSL_IMPORTERS_LAYOUTS_TABLE_FORMATS_H_
