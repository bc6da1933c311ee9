#include "fsl/tracking/records.h"

namespace fsl {

std::string_view Name(Stage stage) {
  constexpr std::string_view kNames[] = {"pretrain", "train", "eval"};
  return kNames[static_cast<int>(stage)];
}

std::string_view Name(RunStatus status) {
  constexpr std::string_view kNames[] = {"running", "done", "failed",
                                         "interrupted"};
  return kNames[static_cast<int>(status)];
}

std::string_view Name(CellStatus status) {
  constexpr std::string_view kNames[] = {"done", "failed", "missing"};
  return kNames[static_cast<int>(status)];
}

}  // namespace fsl
