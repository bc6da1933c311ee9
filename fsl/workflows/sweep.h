#ifndef FSL_WORKFLOWS_SWEEP_H_
#define FSL_WORKFLOWS_SWEEP_H_

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "fsl/proto/config.pb.h"
#include "fsl/report/document.h"
#include "fsl/run/workspace.h"

namespace fsl {

struct Sweep {
  std::filesystem::path file;  // of the config
  // Such as "train.optimizer.rate=0.1,0.01 learner.kind=MAML,PROTOMAML".
  std::string grid;
  std::vector<uint32_t> seeds = {0};
  RunConfig overrides;
};

// Runs every point of the grid with every seed, as a table with a row for each
// point, ranked on the validation classes. Then tests the best. The table is
// named after the file and its content, so later sweeps of the same config add
// to it.
absl::Status RunSweep(const Sweep& sweep, const Workspace& workspace,
                      const Viewer& view);

}  // namespace fsl

#endif  // FSL_WORKFLOWS_SWEEP_H_
