// Tables as people and spreadsheets save them.

#ifndef FSL_BASE_CSV_H_
#define FSL_BASE_CSV_H_

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace fsl {

// In lower case, without spaces and underscores.
std::string ColumnKey(std::string_view name);

struct CsvColumn {
  // Keys, best first.
  std::vector<std::string_view> names;
  bool optional = false;
};

struct CsvRow {
  // One for each column asked for; empty only if the file lacks that column.
  std::vector<std::string> values;
  int line = 0;  // from 1
};

// Reads the given columns of a UTF-8 CSV file. The separator is whichever of
// , ; tab and | gives a header that names them. Other columns, blank rows, rows
// above the header and spaces around a value are ignored. `example_header` is
// for the message if there is none.
absl::StatusOr<std::vector<CsvRow>> ReadCsv(const std::filesystem::path& path,
                                            std::span<const CsvColumn> columns,
                                            std::string_view example_header);

}  // namespace fsl

#endif  // FSL_BASE_CSV_H_
