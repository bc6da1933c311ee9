#include "fsl/importers/csv_lists.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "fsl/base/csv.h"
#include "fsl/base/files.h"
#include "fsl/base/status.h"
#include "fsl/importers/label_table.h"
#include "fsl/importers/listed_files.h"
#include "nlohmann/json.hpp"

namespace fsl {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kMaxInfoBytes = 1 << 20;

std::string Place(const fs::path& table, int line) {
  return absl::StrCat(table.string(), ": line ", line);
}

// Meta-Album's info.json may rename the two columns.
LabelColumns ColumnsBeside(const fs::path& table) {
  const auto info = nlohmann::json::parse(
      ReadFile(table.parent_path() / "info.json", kMaxInfoBytes).value_or(""),
      nullptr, false);
  const auto text = [&](const char* key) -> std::string {
    return info.contains(key) && info[key].is_string()
               ? info[key].get<std::string>()
               : "";
  };
  return {text("image_column_name"), text("category_column_name")};
}

absl::Status AddTable(const fs::path& table, std::optional<Split> split,
                      ListedFiles& files) {
  FSL_RETURN_IF_ERROR(MapDownload(table).status());
  FSL_ASSIGN_OR_RETURN(const auto rows,
                       ReadLabelTable(table, ColumnsBeside(table)));
  for (const LabelRow& row : rows) {
    const std::optional<Split> own =
        row.split.empty() ? split : SplitNamed(row.split);
    if (!own && !row.split.empty()) {
      return InputError(
          Place(table, row.line), ": the split \"", row.split,
          "\" is not train, val or test. Correct it, or rename the column.");
    }
    FSL_RETURN_IF_ERROR(files.Add(Place(table, row.line), row.file, row.label,
                                  split ? split : own));
  }
  return absl::OkStatus();
}

// One column for each diagnosis, with a single 1.
absl::StatusOr<Listing> ReadIsic(const fs::path& table, const Tree& pictures) {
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
          Place(table, line),
          " has not exactly one diagnosis. Correct or delete it.");
    FSL_RETURN_IF_ERROR(files.Add(Place(table, line), values[0], labels[0]));
  }
  return std::move(files).Finish("ISIC's " + table.string());
}

absl::StatusOr<Listing> ReadChestX(const fs::path& table,
                                   const Tree& pictures) {
  constexpr std::string_view kKept[] = {
      "Atelectasis", "Cardiomegaly", "Effusion",    "Infiltration",
      "Mass",        "Nodule",       "Pneumothorax"};
  const CsvColumn columns[] = {{{"imageindex"}}, {{"findinglabels"}}};
  FSL_ASSIGN_OR_RETURN(const auto rows,
                       ReadCsv(table, columns, "Image Index,Finding Labels"));
  ListedFiles files(pictures);
  for (const auto& [values, line] : rows) {
    if (std::ranges::count(kKept, values[1]) > 0)
      FSL_RETURN_IF_ERROR(files.Add(Place(table, line), values[0], values[1]));
  }
  return std::move(files).Finish(
      "the rows of " + table.string() +
      " that have one of ChestX's seven findings alone");
}

bool IsIsic(const fs::path& table) {
  return LowerName(table).ends_with("training_groundtruth.csv");
}

bool IsChestX(const fs::path& table) {
  return LowerName(table).starts_with("data_entry_2017");
}

// Beside class folders, a table may be a log or notes. One with a usual name
// counts unless it lacks the columns; another, if it lists most pictures.
bool GivesLabels(const fs::path& table, bool usual_name, const Tree& tree) {
  const auto rows = ReadLabelTable(table, ColumnsBeside(table));
  const bool has_classes = tree.folders.size() > 1;
  if (usual_name) {
    return !has_classes || !MapDownload(table).ok() ||
           !absl::StrContains(rows.status().message(), "no header");
  }
  return rows.ok() && (!has_classes || 2 * std::ssize(*rows) > tree.Pictures());
}

}  // namespace

bool IsTable(const fs::path& file) {
  return LowerName(file).ends_with(".csv") || LowerName(file).ends_with(".tsv");
}

std::vector<fs::path> FindTables(const Tree& tree) {
  std::vector<fs::path> by_split, others;
  for (const fs::path& file : tree.documents) {
    if (!IsTable(file)) continue;
    if (IsIsic(file) || IsChestX(file)) return {file};
    std::vector<fs::path>& kind =
        SplitNamed(file.stem().string()) ? by_split : others;
    if (!kind.empty() && kind[0].parent_path() != file.parent_path()) continue;
    if (GivesLabels(file,
                    &kind == &by_split || LowerName(file.stem()) == "labels",
                    tree))
      kind.push_back(file);
  }
  return by_split.empty() ? others : by_split;
}

absl::StatusOr<Listing> ReadCsvLists(const std::vector<fs::path>& tables,
                                     const Tree& pictures) {
  if (IsIsic(tables[0])) return ReadIsic(tables[0], pictures);
  if (IsChestX(tables[0])) return ReadChestX(tables[0], pictures);
  if (tables.size() > 1 && !SplitNamed(tables[0].stem().string())) {
    return InputError(tables[0].string(), " and ", tables[1].string(),
                      " could both be the labels. Name the one to import.");
  }
  ListedFiles files(pictures);
  for (const fs::path& table : tables)
    FSL_RETURN_IF_ERROR(
        AddTable(table, SplitNamed(table.stem().string()), files));
  return std::move(files).Finish(tables.size() == 1
                                     ? tables[0].string()
                                     : "the CSV lists in " +
                                           tables[0].parent_path().string());
}

}  // namespace fsl
