#ifndef FSL_IMPORTERS_LABEL_TABLE_H_
#define FSL_IMPORTERS_LABEL_TABLE_H_

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace fsl {

struct LabelRow {
  std::string file;
  std::string label;
  int line = 0;       // from 1
  std::string split;  // empty without such a column
};

// Names to look for before the usual ones, if not empty.
struct LabelColumns {
  std::string file, label;
};

// A no-break space would make a second class that looks the same.
std::string CleanLabel(const std::string& label);

// Reads a CSV file whose header names a file column and a label column. Labels
// are text: 007 is not 7.
absl::StatusOr<std::vector<LabelRow>> ReadLabelTable(
    const std::filesystem::path& path, const LabelColumns& own = {});

}  // namespace fsl

#endif  // FSL_IMPORTERS_LABEL_TABLE_H_
