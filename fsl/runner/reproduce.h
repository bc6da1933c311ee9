#ifndef FSL_RUNNER_REPRODUCE_H_
#define FSL_RUNNER_REPRODUCE_H_

#include <ostream>
#include <string>

#include "absl/status/status.h"
#include "fsl/runner/workspace.h"

namespace fsl {

struct Reproduction {
  std::string run;      // an id or its start
  std::string dataset;  // if not empty, replaces the first run's
  bool recorded_threads = true;
};

// Does a run and its ancestors again from their records, and prints what
// differs. It reuses nothing and changes neither the database nor its store.
// kAborted if the results differ.
absl::Status Reproduce(const Reproduction& asked, const Workspace& workspace,
                       std::ostream& out);

}  // namespace fsl

#endif  // FSL_RUNNER_REPRODUCE_H_
