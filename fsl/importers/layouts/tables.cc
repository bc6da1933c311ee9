#include "fsl/importers/layouts/tables.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "fsl/base/csv.h"
#include "fsl/base/files.h"
#include "fsl/base/status.h"
#include "fsl/importers/copies.h"
#include "fsl/importers/layouts/listed_files.h"
#include "fsl/importers/layouts/table_search.h"
#include "nlohmann/json.hpp"

namespace fsl {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kMaxInfoBytes = 1 << 20;

std::string LineOf(const fs::path& table, int line) {
  return absl::StrCat(table.string(), ": line ", line);
}

// Meta-Album's info.json names the two columns, unless `given` does.
LabelColumns ColumnsBeside(const fs::path& table, const LabelColumns& given) {
  const auto info = nlohmann::json::parse(
      ReadFile(table.parent_path() / "info.json", kMaxInfoBytes).value_or(""),
      nullptr, false);
  const auto name = [&](const std::string& own, const char* key) {
    return own.empty() && info.contains(key) && info[key].is_string()
               ? info[key].get<std::string>()
               : own;
  };
  return {name(given.file, "image_column_name"),
          name(given.label, "category_column_name"), given.may_guess};
}

absl::Status AddRows(const fs::path& table, std::optional<Split> of_table,
                     const std::vector<LabelRow>& rows, ListedFiles& files) {
  for (const LabelRow& row : rows) {
    const std::optional<Split> own = SplitNamed(row.split);
    if (!own && !row.split.empty()) {
      return InputError(
          row.place, ": the split \"", row.split,
          "\" is not train, val or test. Correct it, or rename the column.");
    }
    const bool name_wins = !own || SplitNamed(table.stem().native());
    FSL_RETURN_IF_ERROR(files.Add(
        row.place, row.file,
        {row.label, table.parent_path(), name_wins ? of_table : own}));
  }
  return absl::OkStatus();
}

// One column for each diagnosis, with a single 1.
absl::StatusOr<Listing> ReadIsic(const fs::path& table,
                                 const PictureIndex& pictures) {
  const std::vector<CsvColumn> columns = {{{"image"}}, {{"mel"}},   {{"nv"}},
                                          {{"bcc"}},   {{"akiec"}}, {{"bkl"}},
                                          {{"df"}},    {{"vasc"}}};
  FSL_ASSIGN_OR_RETURN(
      const auto rows,
      ReadCsv(table, columns, "image,MEL,NV,BCC,AKIEC,BKL,DF,VASC"));
  ListedFiles files(pictures);
  for (const auto& [values, line] : rows) {
    std::vector<std::string> labels;
    for (size_t i = 1; i < values.size(); ++i) {
      if (values[i].starts_with('1'))
        labels.push_back(absl::AsciiStrToUpper(columns[i].names[0]));
    }
    if (labels.size() != 1)
      return InputError(
          LineOf(table, line),
          " has not exactly one diagnosis. Correct or delete it.");
    FSL_RETURN_IF_ERROR(files.Add(LineOf(table, line), values[0], {labels[0]}));
  }
  return std::move(files).Finish("ISIC's " + table.string());
}

absl::StatusOr<Listing> ReadChestX(const fs::path& table,
                                   const PictureIndex& pictures) {
  constexpr std::string_view kKept[] = {
      "Atelectasis", "Cardiomegaly", "Effusion",    "Infiltration",
      "Mass",        "Nodule",       "Pneumothorax"};
  const CsvColumn columns[] = {{{"imageindex"}}, {{"findinglabels"}}};
  FSL_ASSIGN_OR_RETURN(const auto rows,
                       ReadCsv(table, columns, "Image Index,Finding Labels"));
  ListedFiles files(pictures);
  for (const auto& [values, line] : rows) {
    if (std::ranges::count(kKept, values[1]) > 0)
      FSL_RETURN_IF_ERROR(
          files.Add(LineOf(table, line), values[0], {values[1]}));
  }
  return std::move(files).Finish(
      "the rows of " + table.string() +
      " that have one of ChestX's seven findings alone");
}

bool IsIsic(const fs::path& table) {
  return LowerName(table).ends_with("task3_training_groundtruth.csv");
}

bool IsChestX(const fs::path& table) {
  return LowerName(table).starts_with("data_entry_2017");
}

}  // namespace

bool IsBenchmarkTable(const fs::path& file) {
  return LowerName(file).ends_with(".csv") && (IsIsic(file) || IsChestX(file));
}

absl::StatusOr<Listing> ReadTables(const std::vector<fs::path>& tables,
                                   const fs::path& root,
                                   const PictureIndex& pictures,
                                   const LabelColumns& columns) {
  if (IsIsic(tables[0])) return ReadIsic(tables[0], pictures);
  if (IsChestX(tables[0])) return ReadChestX(tables[0], pictures);
  ListedFiles files(pictures);
  std::vector<std::string> read, unlabelled;
  std::string label_column;
  for (const fs::path& path : tables) {
    const std::optional<Split> split = SplitOfTable(path, root);
    LabelColumns own = ColumnsBeside(path, columns);
    absl::StatusOr<LabelTable> table = ReadLabelTable(
        path, pictures,
        {own.file, read.empty() ? own.label : label_column, own.may_guess});
    // Unless it has the first table's column, it needs a clear one of its own.
    if (!read.empty() && absl::IsFailedPrecondition(table.status())) {
      own.may_guess = false;
      table = ReadLabelTable(path, pictures, own);
      // A competition's test table has none.
      if (split == Split::kTest && absl::IsFailedPrecondition(table.status()))
        table = LabelTable();
    }
    FSL_RETURN_IF_ERROR(table.status());
    FSL_RETURN_IF_ERROR(AddRows(path, split, table->rows, files));
    (table->rows.empty() ? unlabelled : read).push_back(path);
    if (read.size() == 1 && !table->rows.empty())
      label_column = table->label_column;
  }
  Listing listing;
  if (!read.empty()) {
    FSL_ASSIGN_OR_RETURN(
        listing, std::move(files).Finish(SomeOf(read) +
                                         " (column: " + label_column + ")"));
  }
  if (!unlabelled.empty())
    listing.notes.push_back("Pictures but no labels are listed in " +
                            SomeOf(unlabelled) + ".");
  return listing;
}

}  // namespace fsl
