#include "fsl/report/query_text.h"

#include <algorithm>
#include <cstddef>
#include <format>
#include <variant>

#include "absl/functional/overload.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "fsl/base/status.h"
#include "fsl/report/markdown.h"
#include "nlohmann/json.hpp"

namespace fsl {
namespace {

using Json = nlohmann::ordered_json;
using Value = QueryResult::Value;

// A number gets the fewest digits that read back as the same number.
std::string Text(const Value& value) {
  return std::visit(
      absl::Overload{[](std::monostate) { return std::string(); },
                     [](const auto& any) { return std::format("{}", any); }},
      value);
}

void AppendCsvField(std::string* line, const Value& value) {
  std::string text = Text(value);
  if (std::holds_alternative<std::string>(value)) {
    if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, "'");
    if (text.empty() || text.find_first_of(",\"\r\n") != std::string::npos) {
      text =
          absl::StrCat("\"", absl::StrReplaceAll(text, {{"\"", "\"\""}}), "\"");
    }
  }
  *line += text;
}

Json ToJson(const Value& value) {
  return std::visit(absl::Overload{[](std::monostate) { return Json(); },
                                   [](const auto& any) { return Json(any); }},
                    value);
}

}  // namespace

std::string QueryCsv(const QueryResult& result) {
  std::string csv = absl::StrJoin(result.columns, ",", AppendCsvField) + "\n";
  for (const std::vector<Value>& row : result.rows) csv += CsvLine(row);
  return csv;
}

std::string CsvLine(const std::vector<Value>& row) {
  return absl::StrJoin(row, ",", AppendCsvField) + "\n";
}

absl::StatusOr<std::string> QueryJson(const QueryResult& result) {
  for (const std::string& column : result.columns) {
    if (std::ranges::count(result.columns, column) > 1) {
      return InputError("two columns are named '", column,
                        "', and a JSON object keeps one; rename one with AS");
    }
  }
  if (result.rows.empty()) return "[]\n";
  const auto append_object = [&](std::string* out, const auto& row) {
    Json object;
    for (size_t i = 0; i < row.size(); ++i) {
      object[result.columns[i]] = ToJson(row[i]);
    }
    *out += object.dump(-1, ' ', false, Json::error_handler_t::replace);
  };
  return absl::StrCat(
      "[\n  ", absl::StrJoin(result.rows, ",\n  ", append_object), "\n]\n");
}

std::string QueryMarkdown(const QueryResult& result) {
  Grid grid = {result.columns};
  for (const std::vector<Value>& row : result.rows) {
    std::vector<std::string>& line = grid.emplace_back();
    for (const Value& value : row) line.push_back(Text(value));
  }
  return MarkdownTable(grid);
}

}  // namespace fsl
