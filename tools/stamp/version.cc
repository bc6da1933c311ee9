#include "tools/stamp/version.h"

#include <torch/version.h>

#include "absl/strings/str_cat.h"
#include "fsl/plan/stages.h"
#include "tools/stamp/stamp.h"

namespace fsl {

std::string Version() {
  return absl::StrCat("fsl 0.1.0, ",
                      BuildCommit().empty() ? "of an unknown commit"
                                            : BuildCommit().substr(0, 12),
                      BuildIsDirty() ? " with changes" : "",
                      ", numerics version ", kNumericsVersion, ", LibTorch ",
                      TORCH_VERSION);
}

}  // namespace fsl
