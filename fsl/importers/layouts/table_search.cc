#include "fsl/importers/layouts/table_search.h"

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "fsl/base/status.h"
#include "fsl/formats/archive.h"
#include "fsl/importers/layouts/label_table.h"
#include "fsl/importers/layouts/table_formats.h"
#include "fsl/importers/pictures/decode.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

constexpr size_t kSampleBytes = 4 << 20;
// Beside class folders, a table that names so few pictures is someone's notes.
constexpr int64_t kFewPictures = 10;

bool IsCsv(const fs::path& file) {
  return LowerName(file).ends_with(".csv") || LowerName(file).ends_with(".tsv");
}

bool HasLabelsName(const fs::path& file) {
  constexpr std::string_view kWords[] = {"label", "metadata", "annotation",
                                         "_classes", "truth"};
  return std::ranges::any_of(kWords, [&](std::string_view word) {
    return absl::StrContains(LowerName(file), word);
  });
}

std::string StartOf(const fs::path& file) {
  const Mapping mapped = Mapping::OfFile(file).value_or(Mapping());
  std::string text(mapped.bytes().substr(0, kSampleBytes));
  // A spreadsheet is a zip archive of XML.
  if (const auto parts = text.starts_with("PK")
                             ? ReadArchive(mapped.bytes(), 1 << 28)
                             : absl::NotFoundError("");
      parts.ok()) {
    text.clear();
    for (const auto& [name, content] : *parts)
      text += content.substr(0, kSampleBytes);
  }
  std::erase(text, '\0');  // of UTF-16
  return text;
}

// As CLASS/a.jpg or CLASS/a.jpg 7, which only states a split.
bool ListsPaths(const fs::path& file) {
  const std::string text = StartOf(file);
  const std::string_view line = absl::StripTrailingAsciiWhitespace(
      std::string_view(text).substr(0, text.find('\n')));
  const size_t gap = line.find_last_of(" \t,");
  return line.find('/') != std::string_view::npos &&
         (gap == std::string_view::npos || HasPictureExtension(line) ||
          std::ranges::all_of(line.substr(gap + 1), absl::ascii_isdigit));
}

// The pictures that the file's start names, counted without parsing it, so that
// a damaged table is noticed too. A log's numbers would name numbered pictures,
// so they count only beside a column of labels.
int64_t CountNamed(const fs::path& file, const PictureIndex& pictures) {
  const std::string text = StartOf(file);
  std::set<std::string_view> names, numbers;
  bool has_labels = HasLabelsName(file);
  for (std::string_view value : absl::StrSplit(
           text,
           absl::ByAnyChar(LowerName(file).ends_with(".txt") ? ",;\t|\"\r\n "
                                                             : ",;\t|\"\r\n<>"),
           absl::SkipWhitespace())) {
    value = absl::StripAsciiWhitespace(value);
    has_labels = has_labels || IsLabelColumn(value);
    if (pictures.Has(value))
      (std::ranges::all_of(value, absl::ascii_isdigit) ? numbers : names)
          .insert(value);
  }
  return std::ssize(names) + (has_labels ? std::ssize(numbers) : 0);
}

bool GivesLabels(const fs::path& file, const PictureIndex& pictures,
                 const Listing* folders) {
  const std::string name = LowerName(file);
  const bool is_csv = IsCsv(file);
  // Kaggle's example of an answer, and what describes one picture.
  if (absl::StrContains(name, "submission") ||
      (!HasUsualName(file) && pictures.Has(file.stem().native())) ||
      (!is_csv && folders != nullptr && !folders->benchmark.empty()))
    return false;
  if (is_csv && HasUsualName(file) && !MapDownload(file).ok()) return true;
  if (folders == nullptr) {
    return (is_csv && HasUsualName(file) &&
            pictures.tree().folders.size() < 2) ||
           CountNamed(file, pictures) > 0;
  }
  if (name.ends_with(".txt") && !HasLabelsName(file) &&
      (!HasUsualName(file) || ListsPaths(file)))
    return false;
  const int64_t named = CountNamed(file, pictures);
  return named > (HasUsualName(file)
                      ? 0
                      : std::min(kFewPictures, folders->Images() / 2));
}

// Beside others for the same pictures, only the tables of the highest count.
int Rank(const fs::path& table) {
  return (SplitNamed(table.stem().native()) ? 4 : 0) +
         (HasUsualName(table) ? 2 : 0) +
         (LowerName(table).ends_with(".txt") ? 0 : 1);
}

absl::StatusOr<FoundTables> Choose(const std::vector<fs::path>& tables,
                                   const Tree& tree) {
  std::set<fs::path> with_pictures;
  for (const Folder& folder : tree.folders) {
    for (fs::path path = folder.path;
         path != tree.root && with_pictures.insert(path).second;)
      path = path.parent_path();
  }
  // By split, and by folder if that has pictures of its own.
  std::map<std::pair<std::optional<Split>, fs::path>, std::vector<fs::path>>
      rivals;
  std::set<fs::path> divided;
  for (const fs::path& table : tables) {
    const fs::path home =
        with_pictures.contains(table.parent_path()) ? table.parent_path() : "";
    const std::optional<Split> split = SplitOfTable(table, tree.root);
    rivals[{split, home}].push_back(table);
    if (split && split != Split::kTest) divided.insert(home);
  }
  FoundTables found;
  for (auto& [key, group] : rivals) {
    if (!key.first && divided.contains(key.second)) {
      found.rivals.insert(found.rivals.end(), group.begin(), group.end());
      continue;
    }
    std::ranges::stable_sort(group, std::greater(), Rank);
    if (group.size() > 1 && Rank(group[0]) == Rank(group[1])) {
      return InputError(group[0].string(), " and ", group[1].string(),
                        " could both be the labels. Name the table to import, "
                        "or its folder with --pictures.");
    }
    found.chosen.push_back(group[0]);
    found.rivals.insert(found.rivals.end(), group.begin() + 1, group.end());
  }
  return found;
}

}  // namespace

bool HasUsualName(const fs::path& table) {
  return HasLabelsName(table) || SplitNamed(table.stem().native());
}

std::optional<Split> SplitOfTable(const fs::path& table, const fs::path& root) {
  if (const auto split = SplitWithin(table.stem().native())) return split;
  const fs::path way = table.parent_path().lexically_relative(root);
  return SplitOfFolders(std::vector<std::string>(way.begin(), way.end()));
}

absl::StatusOr<FoundTables> FindTables(const Tree& tree,
                                       const PictureIndex& pictures,
                                       const Listing* folders) {
  std::vector<fs::path> tables;
  std::set<fs::path> stems;
  for (const fs::path& file : tree.documents) {
    if (!IsTable(file) || !GivesLabels(file, pictures, folders)) continue;
    tables.push_back(file);
    stems.insert(file.parent_path() / file.stem());
  }
  const bool has_nothing = tables.empty() && folders == nullptr;
  for (const fs::path& file : tree.documents) {
    absl::Status kind = CheckTableKind(file);
    if (kind.ok() || stems.contains(file.parent_path() / file.stem())) continue;
    if (has_nothing || HasUsualName(file) ||
        (tables.empty() && CountNamed(file, pictures) > kFewPictures))
      return kind;
  }
  if (has_nothing && tree.folders.size() < 2) {
    // A table was meant, and reading it will show its fault.
    for (const fs::path& file : tree.documents) {
      if (IsCsv(file)) return FoundTables{{file}};
    }
  }
  return Choose(tables, tree);
}

}  // namespace fsl
