#ifndef FSL_BASE_CELL_LABEL_H_
#define FSL_BASE_CELL_LABEL_H_

#include <string>

namespace fsl {

inline std::string CellLabel(const std::string& row,
                             const std::string& column) {
  return row + " / " + column;
}

// Whether the label contains `only`, in which ^ and $ stand for its ends.
inline bool IsChosen(const std::string& row, const std::string& column,
                     const std::string& only) {
  return ("^" + CellLabel(row, column) + "$").find(only) != std::string::npos;
}

}  // namespace fsl

#endif  // FSL_BASE_CELL_LABEL_H_
