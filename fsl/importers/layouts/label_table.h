#ifndef FSL_IMPORTERS_LAYOUTS_LABEL_TABLE_H_
#define FSL_IMPORTERS_LAYOUTS_LABEL_TABLE_H_

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/importers/layouts/picture_index.h"

namespace fsl {

struct LabelRow {
  std::string place;  // the table and the line
  std::string file;
  std::string label;
  std::string split;  // empty without such a column
};

// Each is worked out if it is empty.
struct LabelColumns {
  std::string file, label;
  // Whether the only column left may be taken for the labels.
  bool may_guess = true;
};

struct LabelTable {
  std::vector<LabelRow> rows;  // none if the table only lists pictures
  std::string label_column;
};

// Whether a column of that name usually holds the labels.
bool IsLabelColumn(std::string_view name);

// The file column is known by its contents, and the label column by its name,
// by equalling the pictures' folders, by being the only one left, or as a
// column of 0 and 1 for each class. Otherwise the error is kFailedPrecondition,
// and lists the columns. Labels are text: 007 is not 7.
absl::StatusOr<LabelTable> ReadLabelTable(const std::filesystem::path& path,
                                          const PictureIndex& pictures,
                                          const LabelColumns& given = {});

}  // namespace fsl

#endif  // FSL_IMPORTERS_LAYOUTS_LABEL_TABLE_H_
