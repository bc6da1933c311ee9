#ifndef FSL_BASE_CELL_LABEL_H_
#define FSL_BASE_CELL_LABEL_H_

#include <string>

namespace fsl {

inline std::string CellLabel(const std::string& row,
                             const std::string& column) {
  return row + " / " + column;
}

// Whether the label contains `only`, in which ^ and $ stand for its ends. That
// may be copied from a report, where "(WRN)" can read "(Conv4, paper: WRN)".
inline bool IsChosen(const std::string& row, const std::string& column,
                     std::string only) {
  const std::string as_run = ", paper: ";
  if (const size_t at = only.find(as_run);
      at != only.npos && row.find(as_run) == row.npos) {
    const size_t start = only.rfind('(', at) + 1;
    only.erase(start, at + as_run.size() - start);
  }
  return ("^" + CellLabel(row, column) + "$").find(only) != std::string::npos;
}

}  // namespace fsl

#endif  // FSL_BASE_CELL_LABEL_H_
