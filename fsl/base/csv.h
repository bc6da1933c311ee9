// Tables as people and spreadsheets save them.

#ifndef FSL_BASE_CSV_H_
#define FSL_BASE_CSV_H_

#include <filesystem>
#include <optional>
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
  // Empty past the last value.
  std::string_view operator[](size_t column) const {
    return column < values.size() ? values[column] : std::string_view();
  }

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

// ReadCsv's steps, for those who know a header by other signs.

inline constexpr std::string_view kSeparators = ",;\t|";

struct CsvTable {
  std::vector<std::string> header;
  std::vector<CsvRow> rows;
  std::string unit = "line";  // that a row's number counts
};

// Refuses all but UTF-8. Lines come to end in \n.
absl::StatusOr<std::string> ReadText(const std::filesystem::path& path);
// Those that are not blank, among the lines where a header may stand.
std::vector<CsvRow> FirstRows(std::string_view text, char separator);
// The rows below `header`.
absl::StatusOr<CsvTable> SplitCsv(std::string_view text, char separator,
                                  const CsvRow& header);
// The place of the first of `keys` that the header has.
std::optional<size_t> FindColumn(std::span<const std::string> header,
                                 std::span<const std::string_view> keys);
// A value for each place, which is empty only if the place is.
absl::StatusOr<std::vector<CsvRow>> SelectColumns(
    const CsvTable& sheet, std::span<const std::optional<size_t>> places);

}  // namespace fsl

#endif  // FSL_BASE_CSV_H_
