#include <array>

#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "fsl/base/csv.h"
#include "fsl/base/files.h"
#include "fsl/base/status.h"
#include "fsl/importers/class_split.h"
#include "fsl/importers/label_table.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

// The class and its split's name, with the file's name and line.
using Rows = std::vector<std::array<std::string, 3>>;

absl::StatusOr<Rows> ReadTable(const fs::path& file) {
  const CsvColumn columns[] = {{{"class", "label", "classname", "category"}},
                               {{"split"}}};
  FSL_ASSIGN_OR_RETURN(const auto table, ReadCsv(file, columns, "class,split"));
  Rows rows;
  for (const auto& [values, line] : table)
    rows.push_back(
        {values[0], values[1], absl::StrCat(file.string(), ": line ", line)});
  return rows;
}

absl::StatusOr<Rows> ReadLists(const fs::path& folder) {
  Rows rows;
  for (const Split split : kSplits) {
    const fs::path file = folder / absl::StrCat(SplitName(split), ".txt");
    FSL_ASSIGN_OR_RETURN(const std::string text, ReadFile(file, 1 << 28));
    for (const std::string_view line :
         absl::StrSplit(absl::StripPrefix(text, "\xEF\xBB\xBF"),
                        absl::ByAnyChar("\r\n"), absl::SkipWhitespace()))
      rows.push_back({std::string(line), SplitName(split), file.string()});
  }
  return rows;
}

}  // namespace

absl::StatusOr<Splits> ReadSplitFile(const fs::path& path,
                                     const Listing& listing) {
  if (!fs::exists(path)) {
    return InputError("--split=", path.string(),
                      " is no file, and not standard, random or a benchmark "
                      "with these classes.");
  }
  FSL_ASSIGN_OR_RETURN(const Rows rows, fs::is_directory(path)
                                            ? ReadLists(path)
                                            : ReadTable(path));
  Splits splits;
  for (const auto& [label, word, place] : rows) {
    const std::string name = Composed(CleanLabel(label));
    const std::optional<Split> split = SplitNamed(word);
    if (!split)
      return InputError(place, ": \"", word,
                        "\" is not train, val or test. Correct it.");
    if (!listing.classes.contains(name))
      return InputError(place, ": the data has no class \"", name,
                        "\". Correct or delete it.");
    if (splits.emplace(name, *split).first->second != *split)
      return InputError(place, ": \"", name,
                        "\" is in two splits. Keep it in one.");
  }
  for (const auto& [name, listed] : listing.classes) {
    if (!splits.contains(name))
      return InputError(path.string(), " lacks the class \"", name,
                        "\". Give every class a split.");
  }
  return splits;
}

}  // namespace fsl
