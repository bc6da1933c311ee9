#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "fsl/base/csv.h"
#include "fsl/base/status.h"
#include "fsl/importers/benchmarks/class_split.h"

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
    FSL_ASSIGN_OR_RETURN(const std::string text, ReadText(file));
    for (const std::string_view line :
         absl::StrSplit(text, '\n', absl::SkipWhitespace()))
      rows.push_back({std::string(line), SplitName(split), file.string()});
  }
  return rows;
}

// The class that a list's line names, alone or as the folder of a picture.
const std::string* ClassOfLine(std::string_view line, const Listing& listing) {
  auto found = listing.classes.find(Composed(CleanLabel(line)));
  if (found == listing.classes.end()) {
    const std::vector<std::string_view> parts =
        absl::StrSplit(line, absl::ByAnyChar("/\\"));
    if (parts.size() > 1)
      found = listing.classes.find(
          Composed(std::string(absl::StripPrefix(parts.end()[-2], "\""))));
  }
  return found == listing.classes.end() ? nullptr : &found->first;
}

using Stated = std::map<std::string, std::set<Split>>;

// Adds nothing unless most of the file's rows name classes.
void AddStated(const fs::path& file, const Listing& listing, Stated& stated) {
  Rows rows;
  if (SplitNamed(file.stem().native())) {
    const std::string text = ReadText(file).value_or("");
    for (const std::string_view line :
         absl::StrSplit(text, '\n', absl::SkipWhitespace()))
      rows.push_back({std::string(line), file.stem()});
  } else if (file.extension() != ".txt") {
    rows = ReadTable(file).value_or(Rows());
  }
  std::vector<std::pair<const std::string*, Split>> found;
  for (const auto& [line, word, place] : rows) {
    const std::string* name = ClassOfLine(line, listing);
    if (const auto split = SplitNamed(word); split && name != nullptr)
      found.emplace_back(name, *split);
  }
  if (2 * found.size() < rows.size()) return;
  for (const auto& [name, split] : found) stated[*name].insert(split);
}

}  // namespace

absl::Status TakeStatedSplit(std::span<const fs::path> files,
                             Listing& listing) {
  std::map<fs::path, Stated> by_source;
  for (const fs::path& file : files) {
    const std::string end = absl::AsciiStrToLower(file.extension().native());
    if (end != ".txt" && end != ".csv" && end != ".tsv") continue;
    AddStated(file, listing,
              by_source[SplitNamed(file.stem().native()) ? file.parent_path()
                                                         : file]);
  }
  std::erase_if(by_source,
                [](const auto& each) { return each.second.empty(); });
  if (by_source.empty()) return absl::OkStatus();
  const auto& [source, stated] = *by_source.begin();
  for (const auto& [other, theirs] : by_source) {
    if (theirs == stated) continue;
    return InputError(source.string(), " and ", other.string(),
                      " state different splits. Choose one with --split.");
  }
  const bool lists_training = std::ranges::any_of(stated, [](const auto& each) {
    return each.second.contains(Split::kTrain);
  });
  for (const auto& [name, splits] : stated)
    listing.classes[name].splits = splits;
  const size_t unlisted = std::erase_if(listing.classes, [&](const auto& each) {
    return lists_training && each.second.splits.empty();
  });
  listing.notes.push_back(absl::StrCat(
      "Read the split in ", source.string(), ".",
      unlisted > 0
          ? absl::StrCat(
                " Classes that it lacks, and so are left out: ", unlisted, ".")
          : ""));
  return absl::OkStatus();
}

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
