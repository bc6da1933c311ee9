#include "fsl/runner/sweep.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "absl/strings/escaping.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "fsl/base/hash.h"
#include "fsl/base/status.h"
#include "fsl/config/fields.h"
#include "fsl/config/meaning.h"
#include "fsl/config/text.h"
#include "fsl/runner/checks.h"
#include "fsl/runner/experiment.h"
#include "fsl/runner/single.h"

namespace fsl {
namespace {

constexpr size_t kMaxCells = 10'000;

struct Point {
  std::vector<std::string> settings;  // each FIELD=VALUE
  RunConfig changes;
};

absl::StatusOr<RunConfig> ParseSetting(const std::string& field,
                                       std::string value) {
  const std::vector<std::string> path = absl::StrSplit(field, '.');
  const bool is_text = path.back() == "dataset" || path.back() == "weights";
  if (is_text && value.find_first_of("\"'") != 0)
    value = "\"" + absl::CEscape(value) + "\"";
  RunConfig changes;
  FSL_RETURN_IF_ERROR(ParseText(absl::StrJoin(path, " { ") + ": " + value +
                                    std::string(path.size() - 1, '}'),
                                "--grid, " + field, changes));
  return changes;
}

absl::StatusOr<std::vector<Point>> ParseGrid(const Sweep& sweep) {
  // Spaces part the axes, unless they stand beside = or a comma.
  const std::string grid = absl::StrReplaceAll(
      absl::StrJoin(absl::StrSplit(sweep.grid, absl::ByAnyChar(" \t\r\n;"),
                                   absl::SkipEmpty()),
                    " "),
      {{" = ", "="},
       {" =", "="},
       {"= ", "="},
       {" , ", ","},
       {" ,", ","},
       {", ", ","}});
  std::vector<Point> points(1);
  std::set<std::string> fields;
  for (const std::string_view axis :
       absl::StrSplit(grid, ' ', absl::SkipEmpty())) {
    const auto [field, list] = std::pair<std::string, std::string>(
        absl::StrSplit(axis, absl::MaxSplits('=', 1)));
    const std::vector<std::string> values =
        absl::StrSplit(list, ',', absl::SkipEmpty());
    if (values.empty() || !fields.insert(field).second ||
        std::set(values.begin(), values.end()).size() < values.size()) {
      return InputError("--grid: \"", axis,
                        "\" must be a new field with different values, such as "
                        "train.optimizer.rate=0.1,0.01.");
    }
    if (points.size() * values.size() * sweep.seeds.size() > kMaxCells) {
      return InputError("--grid: the limit is ", kMaxCells,
                        " points times seeds. Divide the sweep.");
    }
    std::vector<Point> longer;
    for (const Point& point : points) {
      for (const std::string& value : values) {
        FSL_ASSIGN_OR_RETURN(const RunConfig changes,
                             ParseSetting(field, value));
        longer.push_back(point);
        longer.back().settings.push_back(field + "=" + value);
        Override(changes, longer.back().changes);
      }
    }
    points = std::move(longer);
  }
  if (points[0].changes.train().has_seed() ||
      sweep.overrides.train().has_seed())
    return InputError("train.seed: give training seeds with --seeds.");
  return points;
}

// The table as earlier sweeps left it, or else a new one.
Experiment Begin(const Sweep& sweep, const RunConfig& base,
                 const Workspace& workspace) {
  Experiment experiment{
      absl::StrCat("sweep_", sweep.file.stem().string(), "_",
                   Hasher().Add(Canonical(base)).Hex().substr(0, 6))};
  if (const auto tracker = Tracker::OpenReadOnly(workspace.database);
      tracker.ok()) {
    experiment.table = tracker->LoadTable(experiment.name).value_or(Table());
  }
  Table& table = experiment.table;
  if (table.sweep()) return experiment;
  table.set_sweep(true);
  table.set_title(experiment.name);
  *table.mutable_base()->mutable_config() = base;
  table.add_column()->set_label("accuracy");
  if (base.eval().split() != EvalConfig::VAL) {
    table.set_note(
        "These are not validation classes. To choose a setting, sweep with "
        "`--set='eval { split: VAL }'`.");
  }
  return experiment;
}

}  // namespace

absl::Status RunSweep(const Sweep& sweep, const Workspace& workspace,
                      std::ostream& out) {
  FSL_ASSIGN_OR_RETURN(RunConfig base,
                       ReadConfigFile(sweep.file, sweep.overrides));
  base.mutable_train()->clear_seed();
  FSL_ASSIGN_OR_RETURN(const std::vector<Point> points, ParseGrid(sweep));
  Experiment experiment = Begin(sweep, base, workspace);
  Table& table = experiment.table;

  std::vector<Cell> cells;
  std::vector<RunConfig> configs;
  Selection selection{.scale = "custom", .seeds = sweep.seeds};
  for (const auto& [settings, changes] : points) {
    const std::string label =
        settings.empty() ? "as written" : absl::StrJoin(settings, ", ");
    if (std::ranges::count(table.row(), label, &Table::Row::label) == 0) {
      Table::Row& row = *table.add_row();
      row.set_label(label);
      *row.mutable_layer()->mutable_config() = changes;
    }
    RunConfig config = base, variant = sweep.overrides;
    Override(changes, config);
    Override(changes, variant);
    FSL_RETURN_IF_ERROR(Within(label, CheckConfig(config)));
    configs.push_back(config);
    if (IsDemoDataset(config.dataset())) selection.scale = "demo";
    for (const uint32_t seed : sweep.seeds) {
      config.mutable_train()->set_seed(seed);
      cells.push_back({experiment.name, label, table.column(0).label(), config,
                       "", ToOneLine(variant)});
    }
  }
  FSL_RETURN_IF_ERROR(Within("--set", CheckApplies(sweep.overrides, configs)));
  FSL_RETURN_IF_ERROR(
      Within("--grid", CheckApplies(points[0].changes, configs)));
  for (Cell& cell : cells) cell.scale = selection.scale;
  FSL_ASSIGN_OR_RETURN(const auto open, OpenCells(cells, workspace));
  return RunCells({&experiment, 1}, open, selection, workspace, out);
}

}  // namespace fsl
