#include "fsl/workflows/sweep.h"

#include <algorithm>
#include <functional>
#include <map>

#include "absl/strings/str_join.h"
#include "fsl/base/hash.h"
#include "fsl/base/status.h"
#include "fsl/config/fields.h"
#include "fsl/config/meaning.h"
#include "fsl/config/text.h"
#include "fsl/plan/checks.h"
#include "fsl/plan/stages.h"
#include "fsl/workflows/experiment.h"
#include "fsl/workflows/grid.h"
#include "fsl/workflows/single.h"

namespace fsl {
namespace {

using Rows = std::vector<Table::Row>;

// The columns. A sweep that would meet no test class has the first alone.
constexpr int kRanking = 0, kTest = 1;

bool MeetsTestClasses(const RunConfig& config) {
  return config.eval().split() != EvalConfig::VAL && !IsTiming(config);
}

absl::Status CheckSweepable(const RunConfig& changes, const RunConfig& base,
                            const Sweep& sweep) {
  if (changes.train().has_seed() || sweep.overrides.train().has_seed())
    return InputError("train.seed: give training seeds with --seeds.");
  const EvalConfig& test = changes.eval();
  if (MeetsTestClasses(base) &&
      (test.has_split() || test.has_dataset() || test.has_kind())) {
    return InputError(
        "--grid: points are ranked on the validation classes, so it cannot "
        "vary "
        "eval.split, eval.dataset or eval.kind. Give one value with --set, and "
        "try others on the best run with `fsl eval`.");
  }
  return absl::OkStatus();
}

// The table as earlier sweeps left it, or else a new one.
Experiment Begin(const Sweep& sweep, const RunConfig& base,
                 const Workspace& workspace) {
  const bool tests = MeetsTestClasses(base);
  Hasher content;
  content.Add(ToOneLine(base)).Add(ToOneLine(sweep.overrides));
  Experiment experiment{absl::StrCat("sweep_", sweep.file.stem().string(), "_",
                                     content.Hex().substr(0, 6))};
  if (const auto tracker = Tracker::OpenReadOnly(workspace.database);
      tracker.ok()) {
    experiment.table = tracker->LoadTable(experiment.name).value_or(Table());
  }
  Table& table = experiment.table;
  if (table.sweep()) return experiment;
  table.set_sweep(true);
  table.set_title(experiment.name);
  *table.mutable_base()->mutable_config() = base;
  table.add_column()->set_label(tests ? "validation" : "accuracy");
  if (!tests) return experiment;
  table.add_column()->set_label("test");
  table.set_note(
      "Rows are ranked on the validation classes, among those that met the "
      "same "
      "episodes and have the same mark. A sweep scores the test classes only "
      "for the first of each ranking.");
  return experiment;
}

// The rows of `points`, which the table gains if it lacks them.
Rows AddRows(const std::vector<Point>& points, Table& table) {
  Rows rows;
  for (const auto& [settings, changes] : points) {
    Table::Row& row = rows.emplace_back();
    row.set_label(settings.empty() ? "as written"
                                   : absl::StrJoin(settings, ", "));
    *row.mutable_layer()->mutable_config() = changes;
    if (std::ranges::count(table.row(), row.label(), &Table::Row::label) == 0)
      *table.add_row() = row;
  }
  return rows;
}

// Makes the cells of a sweep's table.
struct Planner {
  std::vector<Cell> Cells(const Rows& rows, int column) const {
    std::vector<Cell> cells;
    for (const Table::Row& row : rows) {
      RunConfig config = base, variant = sweep.overrides;
      Override(row.layer().config(), config);
      Override(row.layer().config(), variant);
      if (column == kRanking && MeetsTestClasses(base))
        config = OnValidation(config);
      for (const uint32_t seed : sweep.seeds) {
        config.mutable_train()->set_seed(seed);
        cells.push_back({experiment.name, row.label(),
                         experiment.table.column(column).label(), config, scale,
                         ToOneLine(variant)});
      }
    }
    return cells;
  }

  const Sweep& sweep;
  const RunConfig& base;
  const Experiment& experiment;
  std::string scale;
};

// Ranks the rows that can be compared, with those that lack a seed last, and
// gives the best of each ranking.
Rows Rank(const MeasuredTable& measured, Table& table) {
  using Task = std::pair<bool, std::map<std::string, std::string>>;
  std::map<Task, std::multimap<double, Table::Row, std::greater<>>> rankings;
  Rows best, unranked;
  for (const MeasuredRow& row : measured.rows) {
    const MeasuredCell& cell = row.cells[kRanking];
    if (row.IsImported()) continue;
    if (cell.done.size() < measured.selection.seeds.size() ||
        !cell.metrics.contains("accuracy")) {
      unranked.push_back(row.definition);
      continue;
    }
    rankings[{cell.MayHaveSeenTestClasses(),
              EpisodeFields(cell.results[0].lineage.back())}]
        .emplace(cell.metrics.at("accuracy").estimate.mean, row.definition);
  }
  table.clear_row();
  for (const auto& [task, ranking] : rankings) {
    best.push_back(ranking.begin()->second);
    for (const auto& [accuracy, row] : ranking) *table.add_row() = row;
  }
  for (const Table::Row& row : unranked) *table.add_row() = row;
  return best;
}

}  // namespace

absl::Status RunSweep(const Sweep& sweep, const Workspace& workspace,
                      const Viewer& view) {
  FSL_ASSIGN_OR_RETURN(RunConfig base,
                       ReadConfigFile(sweep.file, sweep.overrides));
  base.mutable_train()->clear_seed();
  FSL_ASSIGN_OR_RETURN(const auto points,
                       ParseGrid(sweep.grid, sweep.seeds.size()));
  FSL_RETURN_IF_ERROR(CheckSweepable(points[0].changes, base, sweep));
  Experiment experiment = Begin(sweep, base, workspace);
  Table& table = experiment.table;
  const Rows rows = AddRows(points, table);
  const int last = table.column_size() - 1;

  Planner planner{sweep, base, experiment, "custom"};
  std::vector<RunConfig> configs;
  for (const Cell& cell : planner.Cells(rows, last)) {
    FSL_RETURN_IF_ERROR(Within(cell.row, CheckConfig(cell.config)));
    configs.push_back(cell.config);
    if (IsDemoDataset(cell.config.dataset())) planner.scale = "demo";
  }
  FSL_RETURN_IF_ERROR(Within("--set", CheckApplies(sweep.overrides, configs)));
  FSL_RETURN_IF_ERROR(
      Within("--grid", CheckApplies(points[0].changes, configs)));
  // Any of them may be the best, so all must be fit for the test.
  FSL_ASSIGN_OR_RETURN(auto cells,
                       OpenCells(planner.Cells(rows, last), workspace));
  FSL_RETURN_IF_ERROR(CheckSomeHaveData(cells));
  if (last == kTest) {
    FSL_ASSIGN_OR_RETURN(cells,
                         OpenCells(planner.Cells(rows, kRanking), workspace));
  }

  FSL_ASSIGN_OR_RETURN(Tracker tracker, Tracker::Open(workspace.database));
  FSL_RETURN_IF_ERROR(tracker.SaveTable(experiment.name, table));
  for (int column = 0; column <= last; ++column) {
    FSL_RETURN_IF_ERROR(SavePlans(
        planner.Cells({table.row().begin(), table.row().end()}, column),
        workspace, tracker));
  }
  TableSelection shown{.experiment = experiment.name,
                       .scale = planner.scale,
                       .numerics_version = kNumericsVersion,
                       .seeds = {sweep.seeds.begin(), sweep.seeds.end()}};
  CellRunner runner(workspace, tracker);
  FSL_RETURN_IF_ERROR(runner.Expect(cells));
  FSL_RETURN_IF_ERROR(runner.Run(cells, shown));

  FSL_ASSIGN_OR_RETURN(const MeasuredTable measured,
                       MeasureTable(tracker, shown));
  const Rows best = Rank(measured, table);
  FSL_RETURN_IF_ERROR(tracker.SaveTable(experiment.name, table));
  if (last == kTest) {
    FSL_ASSIGN_OR_RETURN(cells,
                         OpenCells(planner.Cells(best, kTest), workspace));
    FSL_RETURN_IF_ERROR(runner.Expect(cells));
    FSL_RETURN_IF_ERROR(runner.Run(cells, shown));
  }
  FSL_RETURN_IF_ERROR(ShowTable(tracker, shown, workspace, view));
  return runner.Outcome();
}

}  // namespace fsl
