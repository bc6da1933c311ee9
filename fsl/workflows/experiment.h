// Running whole tables.

#ifndef FSL_WORKFLOWS_EXPERIMENT_H_
#define FSL_WORKFLOWS_EXPERIMENT_H_

#include <optional>
#include <set>
#include <span>
#include <string>

#include "absl/status/status.h"
#include "fsl/analysis/measured_table.h"
#include "fsl/report/document.h"
#include "fsl/run/cells.h"  // IWYU pragma: export

namespace fsl {

// Runs the cells that are not done, shows each table and draws its figures.
// One failure costs one cell, and makes the result kAborted. Cells whose data
// is missing read so, and are an error only if there are no others. Without a
// `view` it is another process's helper, and only runs.
absl::Status RunExperiments(std::span<const Experiment> experiments,
                            const Selection& selection,
                            const Workspace& workspace, const Viewer& view);

// The parts of that, for cells that are planned already.

// Runs and records cells, with one estimate of the time left for all that it
// was told to expect.
class CellRunner {
 public:
  CellRunner(const Workspace& workspace, Tracker& tracker)
      : workspace_(workspace), runner_(workspace, tracker), tracker_(tracker) {}

  absl::Status Expect(std::span<const OpenCell> cells);
  // Those of `cells` that belong to the table `shown`, to which it adds their
  // data.
  absl::Status Run(std::span<const OpenCell> cells, TableSelection& shown);
  // kAborted if any has failed.
  absl::Status Outcome() const;

 private:
  // Tunes, runs and records it, unless another process has a run that it needs.
  absl::StatusOr<std::optional<CellRecord>> RunCell(OpenCell cell,
                                                    const std::string& label);
  // Between rounds in which other processes had every cell that is left.
  absl::Status Rest(int round, const std::string& label) const;

  Workspace workspace_;
  Runner runner_;
  Tracker& tracker_;
  std::set<std::string> tables_;
  int expected_ = 0, started_ = 0, failed_ = 0;
};

absl::Status ShowTable(const Tracker& tracker, const TableSelection& shown,
                       const Workspace& workspace, const Viewer& view);

}  // namespace fsl

#endif  // FSL_WORKFLOWS_EXPERIMENT_H_
