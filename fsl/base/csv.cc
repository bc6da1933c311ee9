#include "fsl/base/csv.h"

#include <algorithm>
#include <optional>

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

// Where the header has each of the columns asked for.
using Places = std::vector<std::optional<size_t>>;

// The unread part of a text whose lines end in \n.
struct Cursor {
  std::string_view rest;
  char separator;
  int line = 1;
};

// One row of RFC 4180.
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
  return fields;
}

std::optional<size_t> FindColumn(std::span<const std::string> header,
                                 std::span<const std::string_view> names) {
  for (const std::string_view name : names) {
    for (size_t i = 0; i < header.size(); ++i) {
      if (!name.empty() && ColumnKey(header[i]) == name) return i;
    }
  }
  return std::nullopt;
}

std::optional<Places> FindColumns(std::span<const std::string> header,
                                  std::span<const CsvColumn> columns) {
  Places places;
  for (const CsvColumn& column : columns) {
    places.push_back(FindColumn(header, column.names));
    if (!places.back() && !column.optional) return std::nullopt;
  }
  return places;
}

absl::StatusOr<std::vector<CsvRow>> ReadBody(
    Cursor at, const std::vector<std::string>& header, const Places& places) {
  std::vector<CsvRow> rows;
  while (!at.rest.empty()) {
    const int line = at.line;
    absl::StatusOr<std::vector<std::string>> row = ReadRow(at);
    if (!row.ok()) return Within(absl::StrCat("line ", line), row.status());
    while (!row->empty() && row->back().empty()) row->pop_back();
    if (row->empty()) continue;
    // In a wider table the surplus may belong to the columns that are ignored.
    if (row->size() > header.size() &&
        std::ranges::max(places) == header.size() - 1) {
      return InputError("line ", line,
                        ": more values than the header has columns. Put quotes "
                        "around a value that contains the separator.");
    }
    row->resize(header.size());
    if (*row == header) continue;
    rows.push_back({.line = line});
    for (const std::optional<size_t> place : places) {
      rows.back().values.push_back(place ? (*row)[*place] : "");
      if (place && (*row)[*place].empty()) {
        return InputError("line ", line, ": the ", header[*place],
                          " is missing. Fill it in or delete the row.");
      }
    }
  }
  return rows;
}

absl::StatusOr<std::vector<CsvRow>> Parse(std::string_view bytes,
                                          std::span<const CsvColumn> columns,
                                          std::string_view example_header) {
  if (!utf8_range::IsStructurallyValid(bytes) ||
      bytes.find('\0') != std::string_view::npos) {
    return InputError("not UTF-8 text. Save it as \"CSV UTF-8\".");
  }
  const std::string text = absl::StrReplaceAll(
      absl::StripPrefix(bytes, "\xEF\xBB\xBF"), {{"\r\n", "\n"}, {"\r", "\n"}});
  for (const char separator : {',', ';', '\t', '|'}) {
    Cursor at = {text, separator};
    while (!at.rest.empty() && at.line <= kMaxHeaderLine) {
      const absl::StatusOr<std::vector<std::string>> header = ReadRow(at);
      if (!header.ok()) break;
      if (const std::optional<Places> places = FindColumns(*header, columns))
        return ReadBody(at, *header, *places);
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
  FSL_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path, kMaxBytes));
  auto rows = Parse(bytes, columns, example_header);
  if (!rows.ok()) return Within(path.string(), rows.status());
  return rows;
}

}  // namespace fsl
