#include "fsl/importers/layouts/table_formats.h"

#include <algorithm>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "fsl/base/status.h"
#include "fsl/formats/bytes.h"
#include "fsl/importers/layouts/tree.h"
#include "fsl/importers/pictures/decode.h"
#include "nlohmann/json.hpp"

namespace fsl {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using Test = absl::FunctionRef<bool(std::string_view)>;

constexpr int kMaxJsonDepth = 32;
constexpr size_t kMaxJsonColumns = 1000;

std::string Extension(const fs::path& file) {
  return absl::AsciiStrToLower(file.extension().native());
}

// How well `rows` suit their separator, from 0, and their header.
std::pair<int, CsvRow> FindHeader(const std::vector<CsvRow>& rows,
                                  Test is_picture, Test is_column) {
  const auto first = std::ranges::find_if(rows, [&](const CsvRow& row) {
    return row.values.size() > 1 && std::ranges::any_of(row.values, is_picture);
  });
  const size_t width = first == rows.end() ? 2 : first->values.size();
  const std::span above(rows.begin(), first);
  for (const CsvRow& row : above) {
    if (row.values.size() > 1 && std::ranges::any_of(row.values, is_column))
      return {first == rows.end() ? 2 : 4, row};
  }
  for (const CsvRow& row : above) {
    if (row.values.size() >= width &&
        std::ranges::none_of(row.values, HasPictureExtension))
      return {first == rows.end() ? 1 : 3, row};
  }
  CsvRow numbers;
  for (size_t i = 1; i <= (first == rows.end() ? 1 : width); ++i)
    numbers.values.push_back(std::to_string(i));
  return {first == rows.end() ? 0 : 3, numbers};
}

absl::StatusOr<CsvTable> FromText(std::string_view text, bool spaces_too,
                                  Test is_picture, Test is_column) {
  std::pair<int, CsvRow> best(-1, {});
  char chosen = 0;
  for (const char separator :
       absl::StrCat(kSeparators, spaces_too ? " " : "")) {
    auto found = FindHeader(FirstRows(text, separator), is_picture, is_column);
    if (found.first <= best.first) continue;
    best = std::move(found);
    chosen = separator;
  }
  FSL_ASSIGN_OR_RETURN(CsvTable table, SplitCsv(text, chosen, best.second));
  if (chosen != ' ' || table.rows.empty() || !is_picture(table.rows[0][0]) ||
      std::ranges::none_of(table.rows[0][1], absl::ascii_isalpha))
    return table;
  // The rest of the line is a name, which may have spaces: "a.jpg Boeing 707".
  table.header.resize(2);
  for (CsvRow& row : table.rows)
    row.values = {row.values[0],
                  absl::StrJoin(std::span(row.values).subspan(1), " ")};
  return table;
}

json ParseJson(std::string_view text) {
  return json::parse(text, [](int depth, auto&&...) {
    if (depth < kMaxJsonDepth) return true;
    throw FormatError(absl::StrCat("passes the limit of ", depth, " levels"));
  });
}

std::string AsText(const json& value) {
  if (value.is_string()) return value;
  return value.is_null() ? "" : value.dump();
}

class Records {
 public:
  void Add(const json& record, int line) {
    if (!record.is_structured()) throw FormatError("is no list of records");
    CsvRow& row = sheet.rows.emplace_back(CsvRow{.line = line});
    for (const json flat = record.flatten();
         const auto& [key, value] : flat.items()) {
      if (key.empty()) continue;
      const auto [place, is_new] = places_.emplace(key, places_.size());
      if (is_new) sheet.header.push_back(key.substr(1));
      if (places_.size() > kMaxJsonColumns)
        throw FormatError(absl::StrCat("has over ", kMaxJsonColumns, " keys"));
      row.values.resize(std::max(row.values.size(), place->second + 1));
      row.values[place->second] = AsText(value);
    }
  }

  CsvTable sheet;

 private:
  std::map<std::string, size_t> places_;
};

CsvTable FromJson(const json& whole) {
  Records records{};
  records.sheet.unit = "record";
  int number = 0;
  for (const auto& [key, value] : whole.items()) {
    if (whole.is_array()) {
      records.Add(value, ++number);
      continue;
    }
    for (const json& each : value.is_array() ? value : json::array({value})) {
      if (each.is_structured() && value.is_array())
        throw FormatError("is JSON of a form that is not read, such as COCO's");
      records.Add({{"key", key}, {"value", each}}, ++number);
    }
  }
  return std::move(records.sheet);
}

CsvTable FromJsonLines(std::string_view text) {
  Records records{};
  int line = 0;
  for (const std::string_view record : absl::StrSplit(text, '\n')) {
    ++line;
    if (!absl::StripAsciiWhitespace(record).empty())
      records.Add(ParseJson(record), line);
  }
  return std::move(records.sheet);
}

}  // namespace

bool IsTable(const fs::path& file) {
  constexpr std::string_view kEnds[] = {".csv",  ".tsv",   ".txt",
                                        ".json", ".jsonl", ".ndjson"};
  return std::ranges::count(kEnds, Extension(file)) > 0;
}

absl::Status CheckTableKind(const fs::path& file) {
  constexpr std::pair<std::string_view, const char*> kKinds[] = {
      {".parquet", "Parquet"}, {".arrow", "Arrow"}, {".feather", "Arrow"},
      {".xlsx", "Excel"},      {".xls", "Excel"},   {".ods", "OpenDocument"},
      {".h5", "HDF5"},         {".hdf5", "HDF5"},   {".tfrecord", "TFRecord"}};
  for (const auto& [end, kind] : kKinds) {
    if (Extension(file) != end) continue;
    return InputError(file.string(), " is in the format ", kind,
                      ", which is not read. Save its labels as CSV, and any "
                      "pictures in it as files.");
  }
  return absl::OkStatus();
}

absl::StatusOr<CsvTable> ReadAnyTable(const fs::path& file, Test is_picture,
                                      Test is_column) {
  FSL_RETURN_IF_ERROR(MapDownload(file).status());
  FSL_ASSIGN_OR_RETURN(const std::string text, ReadText(file));
  const std::string end = Extension(file);
  try {
    if (end == ".json") return FromJson(ParseJson(text));
    if (end == ".jsonl" || end == ".ndjson") return FromJsonLines(text);
  } catch (const json::exception& error) {
    return InputError(file.string(), " is not valid JSON (", error.what(),
                      "). Correct it.");
  } catch (const FormatError& error) {
    return InputError(file.string(), " ", error.what(),
                      ". Save a CSV file with the columns file and label.");
  }
  absl::StatusOr<CsvTable> sheet =
      FromText(text, end == ".txt", is_picture, is_column);
  if (!sheet.ok()) return Within(file.string(), sheet.status());
  return sheet;
}

}  // namespace fsl
