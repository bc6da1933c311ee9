#include "fsl/importers/label_table.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "fsl/base/csv.h"
#include "fsl/base/status.h"

namespace fsl {

absl::StatusOr<std::vector<LabelRow>> ReadLabelTable(
    const std::filesystem::path& path) {
  const CsvColumn columns[] = {
      {{"filename", "file", "imagename", "image", "path"}},
      {{"label", "classname", "class", "category"}}};
  FSL_ASSIGN_OR_RETURN(const auto table,
                       ReadCsv(path, columns, "filename,label"));
  std::vector<LabelRow> rows;
  for (const auto& [values, line] : table) {
    // A no-break space would make a second class that looks the same.
    std::string label = absl::StrReplaceAll(values[1], {{"\u00a0", " "}});
    absl::StripAsciiWhitespace(&label);
    if (label.empty()) {
      return InputError(path.string(), ": line ", line,
                        ": the label is blank. Fill it in or delete the row.");
    }
    rows.push_back({values[0], label, line});
  }
  return rows;
}

}  // namespace fsl
