#include "fsl/base/csv.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "fsl/base/files.h"
#include "fsl/base/status.h"
#include "utf8_validity.h"

namespace fsl {
namespace {

constexpr uint64_t kMaxBytes = 1 << 30;
constexpr int kMaxHeaderLine = 100;
constexpr size_t kMaxColumns = 100'000;

// The unread part of a text whose lines end in \n.
struct Cursor {
  std::string_view rest;
  char separator;
  int line = 1;
};

// One row of RFC 4180, without empty values at its end.
absl::StatusOr<std::vector<std::string>> ReadRow(Cursor& at) {
  std::vector<std::string> fields(1);
  bool blank = true;  // the field so far
  bool quoted = false;
  while (!at.rest.empty() && fields.size() <= kMaxColumns) {
    const char c = at.rest.front();
    at.rest.remove_prefix(1);
    if (c == '\n') ++at.line;
    if (c == '\n' && !quoted) break;
    if (c == at.separator && !quoted) {
      fields.emplace_back();
      blank = true;
    } else if (c == '"' &&
               (quoted ? !absl::ConsumePrefix(&at.rest, "\"") : blank)) {
      quoted = !quoted;
    } else {
      fields.back() += c;
      blank = blank && absl::ascii_isspace(c);
    }
  }
  if (quoted) return InputError("a quote is never closed. Close or remove it.");
  if (fields.size() > kMaxColumns) {
    return InputError("the limit is ", kMaxColumns, " columns.");
  }
  for (std::string& field : fields) absl::StripAsciiWhitespace(&field);
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return fields;
}

absl::StatusOr<std::vector<CsvRow>> Parse(std::string_view text,
                                          std::span<const CsvColumn> columns,
                                          std::string_view example_header) {
  for (const char separator : kSeparators) {
    for (const CsvRow& header : FirstRows(text, separator)) {
      std::vector<std::optional<size_t>> places;
      for (const CsvColumn& column : columns) {
        const auto place = FindColumn(header.values, column.names);
        if (place || column.optional) places.push_back(place);
      }
      if (places.size() < columns.size()) continue;
      FSL_ASSIGN_OR_RETURN(const CsvTable sheet,
                           SplitCsv(text, separator, header));
      return SelectColumns(sheet, places);
    }
  }
  return InputError("no header in the first ", kMaxHeaderLine,
                    " lines. Begin the file with the line: ", example_header);
}

}  // namespace

std::string ColumnKey(std::string_view name) {
  return absl::StrReplaceAll(absl::AsciiStrToLower(name),
                             {{" ", ""}, {"_", ""}});
}

absl::StatusOr<std::vector<CsvRow>> ReadCsv(const std::filesystem::path& path,
                                            std::span<const CsvColumn> columns,
                                            std::string_view example_header) {
  FSL_ASSIGN_OR_RETURN(const std::string text, ReadText(path));
  auto rows = Parse(text, columns, example_header);
  if (!rows.ok()) return Within(path.string(), rows.status());
  return rows;
}

absl::StatusOr<std::string> ReadText(const std::filesystem::path& path) {
  FSL_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path, kMaxBytes));
  if (!utf8_range::IsStructurallyValid(bytes) ||
      bytes.find('\0') != std::string::npos) {
    return InputError(path.string(),
                      ": not UTF-8 text. Save it as UTF-8, which spreadsheets "
                      "call \"CSV UTF-8\".");
  }
  return absl::StrReplaceAll(absl::StripPrefix(bytes, "\xEF\xBB\xBF"),
                             {{"\r\n", "\n"}, {"\r", "\n"}});
}

std::vector<CsvRow> FirstRows(std::string_view text, char separator) {
  std::vector<CsvRow> rows;
  for (Cursor at{text, separator};
       !at.rest.empty() && at.line <= kMaxHeaderLine;) {
    const int line = at.line;
    absl::StatusOr<std::vector<std::string>> row = ReadRow(at);
    if (!row.ok()) break;
    if (!row->empty()) rows.push_back({*std::move(row), line});
  }
  return rows;
}

absl::StatusOr<CsvTable> SplitCsv(std::string_view text, char separator,
                                  const CsvRow& header) {
  CsvTable sheet{header.values};
  for (Cursor at{text, separator}; !at.rest.empty();) {
    const int line = at.line;
    absl::StatusOr<std::vector<std::string>> row = ReadRow(at);
    if (!row.ok()) return Within(absl::StrCat("line ", line), row.status());
    if (line > header.line && !row->empty() && *row != sheet.header)
      sheet.rows.push_back({*std::move(row), line});
  }
  return sheet;
}

std::optional<size_t> FindColumn(std::span<const std::string> header,
                                 std::span<const std::string_view> keys) {
  for (const std::string_view key : keys) {
    const auto found = std::ranges::find(header, key, ColumnKey);
    if (found != header.end()) return found - header.begin();
  }
  return std::nullopt;
}

absl::StatusOr<std::vector<CsvRow>> SelectColumns(
    const CsvTable& sheet, std::span<const std::optional<size_t>> places) {
  std::vector<CsvRow> rows;
  for (const CsvRow& row : sheet.rows) {
    // In a wider table the surplus may belong to the columns that are ignored.
    if (row.values.size() > sheet.header.size() &&
        std::ranges::max(places) == sheet.header.size() - 1) {
      return InputError(sheet.unit, " ", row.line,
                        ": more values than the header has columns. Put quotes "
                        "around a value that contains the separator.");
    }
    rows.push_back({.line = row.line});
    for (const std::optional<size_t> place : places) {
      rows.back().values.emplace_back(place ? row[*place] : "");
      if (place && row[*place].empty()) {
        return InputError(sheet.unit, " ", row.line, ": the ",
                          sheet.header[*place],
                          " is missing. Fill it in or delete the row.");
      }
    }
  }
  return rows;
}

}  // namespace fsl
