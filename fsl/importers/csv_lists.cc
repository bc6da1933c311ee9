#include "fsl/importers/csv_lists.h"

#include <optional>
#include <system_error>
#include <unordered_map>

#include "absl/strings/str_join.h"
#include "fsl/base/status.h"
#include "fsl/importers/label_table.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxNamedFiles = 1000;

bool Exists(const fs::path& path) {
  std::error_code error;
  return fs::exists(path, error);
}

fs::path ListPath(const fs::path& folder, Split split) {
  return folder / absl::StrCat(SplitName(split), ".csv");
}

std::optional<fs::path> FindListFolder(const fs::path& root) {
  for (const fs::path& folder : {root, root / "split"}) {
    for (const Split split : kSplits) {
      if (Exists(ListPath(folder, split))) return folder;
    }
  }
  return std::nullopt;
}

}  // namespace

bool HasCsvLists(const fs::path& root) {
  return Exists(root / "images") && FindListFolder(root);
}

absl::StatusOr<Listing> ReadCsvLists(const fs::path& root) {
  const fs::path images = root / "images";
  const fs::path folder = FindListFolder(root).value_or(root);
  Listing listing;
  std::unordered_map<std::string, std::string> places;  // by file
  std::vector<std::string> missing;
  for (const Split split : kSplits) {
    const fs::path list = ListPath(folder, split);
    if (!Exists(list)) {
      return InputError(list.string(),
                        " is missing. Add it, or name images/ itself if that "
                        "holds a folder for each class.");
    }
    FSL_ASSIGN_OR_RETURN(const auto rows, ReadLabelTable(list));
    for (const LabelRow& row : rows) {
      const std::string place =
          absl::StrCat(list.string(), ": line ", row.line);
      const fs::path file = fs::path(row.file).lexically_normal();
      if (file.is_absolute() || *file.begin() == "..") {
        return InputError(place, ": ", row.file, " is outside ",
                          images.string(), ". List paths relative to it.");
      }
      if (const auto [first, is_new] = places.emplace(file, place); !is_new) {
        return InputError(place, ": ", row.file, " is already listed at ",
                          first->second, ". Delete one of the rows.");
      }
      if (!Exists(images / file)) {
        missing.push_back(absl::StrCat(place, ": ", row.file));
      }
      ListedClass& listed = listing.Class(row.label);
      listed.files.push_back(images / file);
      listed.splits.insert(split);
    }
  }
  if (const size_t count = missing.size(); count > 0) {
    missing.resize(std::min(count, kMaxNamedFiles));
    return InputError(absl::StrJoin(missing, "\n"), "\n", images.string(),
                      " lacks ", count, " of the ", places.size(),
                      " listed files. Restore them or delete their rows.");
  }
  listing.notes.push_back(
      absl::StrCat("Read the CSV lists in ", folder.string(), "."));
  return listing;
}

}  // namespace fsl
