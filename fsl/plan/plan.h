// From a table to the configs of its cells.

#ifndef FSL_PLAN_PLAN_H_
#define FSL_PLAN_PLAN_H_

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/base/cell_label.h"
#include "fsl/config/backbone_name.h"
#include "fsl/plan/open_constants.h"  // IWYU pragma: export
#include "fsl/proto/table.pb.h"

namespace fsl {

struct Experiment {
  std::string name;
  Table table;
  Presets presets;
  std::string file;  // of the table
};

// The user's choice of cells, and changes to them.
struct Selection {
  std::string scale = "demo";  // or "small" or "paper"
  // From the table's name of a data set to the one to use. The key "" stands
  // for the first.
  std::map<std::string, std::string> datasets;
  std::string only;  // text that a cell's label must contain
  std::vector<uint32_t> seeds = {0};
  RunConfig overrides;    // merged last
  bool all_rows = false;  // those that a demo leaves out too
};

// One training seed of one runnable entry.
struct Cell {
  std::string Label() const { return CellLabel(row, column); }
  std::string LabelAsRun() const {
    return fsl::LabelAsRun(Label(), BackboneName(config.backbone()));
  }

  std::string experiment;
  std::string row;
  std::string column;
  RunConfig config;
  std::string scale;
  std::string variant;  // what was changed from the table's own config
  // Where each of the config's fields was set, by its path.
  std::map<std::string, std::string> origins;
  // Still to be chosen. The config has their first candidates.
  Constants open;
  RunConfig trial;  // what their trials change besides
};

// Every runnable cell once, whatever the selection's `only` and seeds. Refuses
// an unsound table, but checks no config.
absl::StatusOr<std::vector<Cell>> AllCells(
    std::span<const Experiment> experiments, const Selection& selection);

// The selected cells, table by table and row by row, each with a sound config.
// Refuses an unsound table, and a selection that is empty or has a part without
// effect.
absl::StatusOr<std::vector<Cell>> PlanCells(
    std::span<const Experiment> experiments, const Selection& selection);

struct Setting {
  std::string path, value, origin;
};
// All that has an effect on a planned cell.
std::vector<Setting> Explain(const Cell& cell);

}  // namespace fsl

#endif  // FSL_PLAN_PLAN_H_
