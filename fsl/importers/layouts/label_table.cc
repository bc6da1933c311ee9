#include "fsl/importers/layouts/label_table.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "fsl/base/status.h"
#include "fsl/importers/layouts/table_formats.h"

namespace fsl {
namespace {

using Place = std::optional<size_t>;
using Keys = std::span<const std::string_view>;

// Best first.
constexpr std::string_view kFile[] = {"filename", "file", "imagename",
                                      "image",    "path", "filepath"};
constexpr std::string_view kLabel[] = {"label", "classname", "class",
                                       "category"};
// These count only if the table has just one of them.
constexpr std::string_view kOtherLabel[] = {
    "labels",  "classes", "categories", "labelname", "categoryname", "choice",
    "choices", "target",  "species",    "breed",     "diagnosis"};
// These never hold labels.
constexpr std::string_view kBookkeeping[] = {
    "",          "id",        "index",     "unnamed:0", "annotationid",
    "annotator", "createdat", "updatedat", "leadtime",  "width",
    "height",    "size",      "md5",       "sha256",    "url",
    "fold",      "kfold",     "license",   "author"};
constexpr size_t kSampleRows = 1000, kMaxNamedColumns = 40;

bool IsNumber(std::string_view text) {
  return std::ranges::all_of(text, absl::ascii_isdigit);
}

// Of a JSON path, its last name.
std::string Key(std::string_view column) {
  std::string_view name = column;
  for (const std::string_view part : absl::StrSplit(column, '/')) {
    if (!IsNumber(part)) name = part;
  }
  return ColumnKey(name);
}

bool IsAmong(Keys keys, std::string_view column) {
  return std::ranges::count(keys, Key(column)) > 0;
}

class Columns {
 public:
  Columns(const CsvTable& sheet, const PictureIndex& pictures)
      : sheet_(sheet),
        pictures_(pictures),
        sample_(std::span(sheet.rows)
                    .first(std::min(sheet.rows.size(), kSampleRows))) {}

  absl::StatusOr<LabelTable> Read(const LabelColumns& given) {
    FSL_ASSIGN_OR_RETURN(file_, given.file.empty()
                                    ? FileColumn()
                                    : Named(given.file, "--file_column"));
    split_ = SplitColumn();
    if (!given.label.empty()) {
      FSL_ASSIGN_OR_RETURN(const size_t label,
                           Named(given.label, "--label_column"));
      if (split_ == label) split_.reset();
      return Labels(label);
    }
    std::vector<size_t> others = Others({});
    const auto count = [&](const CsvRow& row, bool bit) {
      return std::ranges::count(others, bit,
                                [&](size_t i) { return Bit(row[i]); });
    };
    const bool all_bits =
        others.size() > 1 && Always([&](const CsvRow& row) {
          return count(row, true) + count(row, false) == std::ssize(others);
        });
    // Even if a class is called label.
    if (all_bits &&
        Always([&](const CsvRow& row) { return count(row, true) == 1; }))
      return OneHot(others);
    for (const std::string_view& key : kLabel) {
      if (const auto found = Others(Keys(&key, 1)); found.size() == 1)
        return Labels(found[0]);
    }
    if (all_bits) return OneHot(others);
    if (others.empty()) {
      // An id that repeats itself is a class's, as of a whale or a face.
      constexpr std::string_view kId[] = {"id"};
      others = Others(kId);
      if (others.empty() || !Repeats(others[0])) return LabelTable();
    }
    for (const size_t column : others) {
      if (pictures_.tree().folders.size() > 1 && Always([&](const CsvRow& row) {
            return pictures_.Has(row[column], row[file_]);
          }))
        return Labels(column);
    }
    if (const auto found = Others(kOtherLabel); found.size() == 1)
      return Labels(found[0]);
    // A bare list of pairs can mean nothing else.
    if (others.size() == 1 && Repeats(others[0]) &&
        (given.may_guess || IsNumber(sheet_.header[others[0]])))
      return Labels(others[0]);
    return Unclear("the column of labels is unclear", "--label_column");
  }

 private:
  static std::optional<bool> Bit(std::string_view value) {
    if (value == "1" || value == "1.0") return true;
    if (value == "0" || value == "0.0") return false;
    return std::nullopt;
  }

  bool Always(const auto& holds) const {
    return !sample_.empty() &&
           std::ranges::all_of(sample_, [&](const CsvRow& row) {
             return static_cast<bool>(holds(row));
           });
  }

  // Unlike captions.
  bool Repeats(size_t column) const {
    std::set<std::string_view> values;
    for (const CsvRow& row : sheet_.rows) values.insert(row[column]);
    return 2 * values.size() <= sheet_.rows.size();
  }

  absl::Status Unclear(std::string_view cause, std::string_view flag) const {
    const size_t count = sheet_.header.size();
    return absl::FailedPreconditionError(absl::StrCat(
        cause, ". The columns are: ",
        absl::StrJoin(
            std::span(sheet_.header).first(std::min(count, kMaxNamedColumns)),
            ", "),
        count > kMaxNamedColumns ? " and more" : "", ". Name one with ", flag,
        "=NAME."));
  }

  absl::StatusOr<size_t> Named(const std::string& name,
                               std::string_view flag) const {
    const std::string key = ColumnKey(name);
    const std::string_view keys[] = {key};
    if (const Place place = FindColumn(sheet_.header, keys)) return *place;
    return Unclear("there is no column \"" + name + "\"", flag);
  }

  // Row numbers name numbered pictures too, so other names count for more.
  absl::StatusOr<size_t> FileColumn() const {
    const Place usual = FindColumn(sheet_.header, kFile);
    std::multimap<std::tuple<bool, bool, bool, size_t>, size_t, std::greater<>>
        ranked;
    for (size_t column = 0; column < sheet_.header.size(); ++column) {
      std::set<std::string_view> found;
      size_t rows = 0;
      for (const CsvRow& row : sample_) {
        if (row[column].empty() || !pictures_.Has(row[column])) continue;
        found.insert(row[column]);
        ++rows;
      }
      if (found.empty() && column != usual) continue;
      const bool most = 2 * rows > sample_.size();
      ranked.emplace(std::tuple(most && column == usual,
                                !std::ranges::all_of(found, IsNumber),
                                column == usual, found.size()),
                     column);
    }
    if (ranked.empty()) {
      return Unclear("no column names the pictures in " +
                         pictures_.tree().root.string() +
                         "; if they lie elsewhere, give --pictures",
                     "--file_column");
    }
    // Equals may be a picture's name and its path, or a picture and its mask.
    const auto [first, last] = ranked.equal_range(ranked.begin()->first);
    size_t longest = first->second;
    for (const auto& [rank, column] : std::ranges::subrange(first, last)) {
      if (!Always([&](const CsvRow& row) {
            return row[longest].find(row[column]) != std::string_view::npos;
          }))
        longest = column;
    }
    for (const auto& [rank, column] : std::ranges::subrange(first, last)) {
      if (column != longest && !Always([&](const CsvRow& row) {
            return row[longest].find(row[column]) != std::string_view::npos;
          }))
        return Unclear("several columns name pictures", "--file_column");
    }
    return longest;
  }

  Place SplitColumn() const {
    constexpr std::string_view kSplit[] = {"split"};
    if (const Place named = FindColumn(sheet_.header, kSplit)) return named;
    for (size_t column = 0; column < sheet_.header.size(); ++column) {
      if (!IsLabelColumn(sheet_.header[column]) &&
          std::ranges::all_of(sheet_.rows, [&](const CsvRow& row) {
            return SplitNamed(row[column]).has_value();
          }))
        return column;
    }
    return std::nullopt;
  }

  // That could hold labels and, unless `keys` is empty, have such a name.
  std::vector<size_t> Others(Keys keys) const {
    std::vector<size_t> columns;
    for (size_t i = 0; i < sheet_.header.size(); ++i) {
      if (i != file_ && i != split_ &&
          (keys.empty() ? !IsAmong(kBookkeeping, sheet_.header[i])
                        : IsAmong(keys, sheet_.header[i])))
        columns.push_back(i);
    }
    return columns;
  }

  std::string Where(const CsvRow& row) const {
    return absl::StrCat(sheet_.unit, " ", row.line);
  }

  absl::StatusOr<LabelTable> Labels(size_t column) const {
    LabelTable table{{}, sheet_.header[column]};
    // Hugging Face gives an unlabelled split the label -1.
    if (std::ranges::all_of(sheet_.rows, [&](const CsvRow& row) {
          return row[column].empty() || row[column] == "-1";
        }))
      return table;
    const Place places[] = {file_, column, split_};
    FSL_ASSIGN_OR_RETURN(const auto rows, SelectColumns(sheet_, places));
    for (const CsvRow& row : rows) {
      const std::string label = CleanLabel(row[1]);
      if (label.empty()) {
        return InputError(
            Where(row), ": the label is blank. Fill it in or delete the row.");
      }
      if (label.starts_with("{\"") || label.starts_with("[{") ||
          (label.starts_with('[') && label.ends_with(']') &&
           label.find(',') != std::string::npos)) {
        return InputError(Where(row), ": the ", table.label_column,
                          " holds several labels, or boxes. Give each picture "
                          "one class.");
      }
      table.rows.push_back({Where(row), row.values[0], label, row.values[2]});
    }
    return table;
  }

  absl::StatusOr<LabelTable> OneHot(const std::vector<size_t>& columns) const {
    LabelTable table{.label_column = "one for each class"};
    for (const CsvRow& row : sheet_.rows) {
      auto ones = std::views::filter(
          columns, [&](size_t column) { return Bit(row[column]) != false; });
      if (std::ranges::distance(ones) != 1) {
        return InputError(Where(row),
                          " has not exactly one class. Correct or delete it, "
                          "or name one column with --label_column.");
      }
      // Roboflow's name for no class.
      const std::string label = CleanLabel(sheet_.header[ones.front()]);
      if (label == "Unlabeled") continue;
      table.rows.push_back({Where(row), std::string(row[file_]), label,
                            std::string(split_ ? row[*split_] : "")});
    }
    return table;
  }

  const CsvTable& sheet_;
  const PictureIndex& pictures_;
  std::span<const CsvRow> sample_;
  size_t file_ = 0;
  Place split_;
};

}  // namespace

bool IsLabelColumn(std::string_view name) {
  return IsAmong(kLabel, name) || IsAmong(kOtherLabel, name);
}

absl::StatusOr<LabelTable> ReadLabelTable(const std::filesystem::path& path,
                                          const PictureIndex& pictures,
                                          const LabelColumns& given) {
  FSL_ASSIGN_OR_RETURN(
      const CsvTable sheet,
      ReadAnyTable(
          path, [&](std::string_view value) { return pictures.Has(value); },
          [&](std::string_view value) {
            return IsAmong(kFile, value) || IsLabelColumn(value);
          }));
  absl::StatusOr<LabelTable> table = Columns(sheet, pictures).Read(given);
  if (!table.ok()) return Within(path.string(), table.status());
  for (LabelRow& row : table->rows)
    row.place = path.string() + ": " + row.place;
  return table;
}

}  // namespace fsl
