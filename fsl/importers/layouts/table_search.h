// Which of a source's files give labels.

#ifndef FSL_IMPORTERS_LAYOUTS_TABLE_SEARCH_H_
#define FSL_IMPORTERS_LAYOUTS_TABLE_SEARCH_H_

#include <filesystem>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/importers/layouts/picture_index.h"

namespace fsl {

// Such as labels.csv, metadata.jsonl or train.csv.
bool HasUsualName(const std::filesystem::path& table);

// By its own name or else that of a folder below `root`, as train/metadata.csv.
std::optional<Split> SplitOfTable(const std::filesystem::path& table,
                                  const std::filesystem::path& root);

struct FoundTables {
  std::vector<std::filesystem::path> chosen;  // those of training first
  std::vector<std::filesystem::path> rivals;  // with less usual names
};

// The tables of `tree` that may label `pictures`. `folders` is what its class
// folders hold, if it has such. Refuses a table that is not read, and two equal
// rivals.
absl::StatusOr<FoundTables> FindTables(const Tree& tree,
                                       const PictureIndex& pictures,
                                       const Listing* folders);

}  // namespace fsl

#endif  // FSL_IMPORTERS_LAYOUTS_TABLE_SEARCH_H_
