#ifndef FSL_WORKFLOWS_REPRODUCE_H_
#define FSL_WORKFLOWS_REPRODUCE_H_

#include <string>

#include "absl/status/status.h"
#include "fsl/report/document.h"
#include "fsl/run/workspace.h"

namespace fsl {

struct Reproduction {
  std::string run;      // an id or its start
  std::string dataset;  // if not empty, replaces the first run's
  bool recorded_threads = true;
};

// Does a run and its ancestors again from their records, and shows what
// differs. It reuses nothing and changes neither the database nor its store.
// kAborted if the results differ.
absl::Status Reproduce(const Reproduction& asked, const Workspace& workspace,
                       const Viewer& view);

}  // namespace fsl

#endif  // FSL_WORKFLOWS_REPRODUCE_H_
