#include "fsl/importers/label_table.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "fsl/base/csv.h"
#include "fsl/base/status.h"

namespace fsl {

std::string CleanLabel(const std::string& label) {
  return std::string(absl::StripAsciiWhitespace(
      absl::StrReplaceAll(label, {{"\u00a0", " "}})));
}

absl::StatusOr<std::vector<LabelRow>> ReadLabelTable(
    const std::filesystem::path& path, const LabelColumns& own) {
  const std::string file = ColumnKey(own.file), name = ColumnKey(own.label);
  const CsvColumn columns[] = {
      {{file, "filename", "file", "imagename", "image", "path", "filepath"}},
      {{name, "label", "classname", "class", "category"}},
      {{"split"}, true}};
  FSL_ASSIGN_OR_RETURN(const auto table,
                       ReadCsv(path, columns, "filename,label"));
  std::vector<LabelRow> rows;
  for (const auto& [values, line] : table) {
    const std::string label = CleanLabel(values[1]);
    if (label.empty()) {
      return InputError(path.string(), ": line ", line,
                        ": the label is blank. Fill it in or delete the row.");
    }
    rows.push_back({values[0], label, line, values[2]});
  }
  return rows;
}

}  // namespace fsl
