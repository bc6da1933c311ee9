#include "fsl/runner/plan.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_join.h"
#include "fsl/base/status.h"
#include "fsl/config/fields.h"
#include "fsl/config/text.h"
#include "fsl/report/claims.h"
#include "fsl/runner/checks.h"

namespace fsl {
namespace {

constexpr int kMaxPresetDepth = 16;

// Appends the presets that `layer` uses, then `layer` itself.
absl::Status Unfold(const Layer& layer, const Presets& presets, int depth,
                    std::vector<const Layer*>& layers) {
  for (const std::string& name : layer.use()) {
    const auto found =
        std::ranges::find(presets.preset(), name, &Presets::Preset::name);
    if (found == presets.preset().end())
      return InputError("no preset is called \"", name, "\".");
    if (depth == kMaxPresetDepth)
      return InputError("preset \"", name, "\" uses itself.");
    FSL_RETURN_IF_ERROR(Unfold(found->layer(), presets, depth + 1, layers));
  }
  layers.push_back(&layer);
  return absl::OkStatus();
}

RunConfig Compose(const std::vector<const Layer*>& layers,
                  const std::string& scale) {
  RunConfig config;
  for (const Layer* layer : layers) {
    Override(layer->config(), config);
    Override(scale == "demo"    ? layer->demo()
             : scale == "small" ? layer->small()
                                : layer->paper(),
             config);
  }
  return config;
}

absl::Status CheckLabels(const Table& table) {
  std::set<std::string> rows, columns;
  for (const Table::Column& column : table.column()) {
    if (!columns.insert(column.label()).second) {
      return InputError("two columns are called \"", column.label(),
                        "\". Rename one.");
    }
  }
  for (const Table::Row& row : table.row()) {
    if (!rows.insert(row.label()).second) {
      return InputError("two rows are called \"", row.label(),
                        "\". Rename one.");
    }
    std::set<std::string> unused = columns;
    for (const Table::Entry& entry : row.entry()) {
      if (unused.erase(entry.column()) == 0) {
        return InputError("row \"", row.label(), "\" has an entry for \"",
                          entry.column(),
                          "\", which is no column or comes twice.");
      }
    }
  }
  return absl::OkStatus();
}

// Follows --dataset, whose names are those at paper scale.
class Replacements {
 public:
  explicit Replacements(std::map<std::string, std::string> names)
      : names_(std::move(names)) {}

  void Apply(const RunConfig& at_paper_scale, RunConfig& config) {
    const std::string &train = at_paper_scale.dataset(),
                      &test = at_paper_scale.eval().dataset();
    if (auto first = names_.extract("")) names_[train] = first.mapped();
    used_.insert(train);
    if (names_.contains(train)) config.set_dataset(names_[train]);
    if (test.empty()) return;
    used_.insert(test);
    if (names_.contains(test)) config.mutable_eval()->set_dataset(names_[test]);
  }

  absl::Status CheckAllUsed() const {
    for (const auto& [name, replacement] : names_) {
      if (used_.contains(name)) continue;
      return InputError("--dataset: the table does not use \"", name,
                        "\". It uses ", absl::StrJoin(used_, ", "), ".");
    }
    return absl::OkStatus();
  }

 private:
  std::map<std::string, std::string> names_;
  std::set<std::string> used_;
};

// Appends every runnable cell.
absl::Status AddCells(const Experiment& experiment, const std::string& scale,
                      Replacements& replacements, std::vector<Cell>& cells) {
  const auto& [name, table, presets] = experiment;
  FSL_RETURN_IF_ERROR(CheckLabels(table));
  FSL_RETURN_IF_ERROR(CheckClaims(table));
  for (const Table::Row& row : table.row()) {
    if (!row.has_layer()) continue;
    for (const Table::Column& column : table.column()) {
      std::vector<const Layer*> layers;
      for (const Layer* layer :
           {&table.base(), &row.layer(), &column.layer()}) {
        FSL_RETURN_IF_ERROR(Unfold(*layer, presets, 0, layers));
      }
      const auto entry =
          std::ranges::find(row.entry(), column.label(), &Table::Entry::column);
      if (entry != row.entry().end())
        FSL_RETURN_IF_ERROR(Unfold(entry->layer(), presets, 0, layers));
      cells.push_back(
          {name, row.label(), column.label(), Compose(layers, scale), scale});
      replacements.Apply(Compose(layers, "paper"), cells.back().config);
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<Cell>> AllCells(
    std::span<const Experiment> experiments, const Selection& selection) {
  if (!std::set<std::string>{"demo", "small", "paper"}.contains(
          selection.scale)) {
    return InputError("--scale=", selection.scale,
                      " is not demo, small or paper.");
  }
  if (selection.overrides.train().has_seed()) {
    return InputError("--set: give training seeds with --seeds.");
  }
  std::vector<Cell> all;
  Replacements replacements(selection.datasets);
  for (const Experiment& experiment : experiments) {
    FSL_RETURN_IF_ERROR(
        Within(experiment.name,
               AddCells(experiment, selection.scale, replacements, all)));
  }
  FSL_RETURN_IF_ERROR(replacements.CheckAllUsed());
  for (Cell& cell : all) {
    Override(selection.overrides, cell.config);
    cell.variant = ToOneLine(selection.overrides);
  }
  return all;
}

absl::StatusOr<std::vector<Cell>> PlanCells(
    std::span<const Experiment> experiments, const Selection& selection) {
  FSL_ASSIGN_OR_RETURN(const auto all, AllCells(experiments, selection));
  std::vector<Cell> cells;
  std::vector<RunConfig> configs;
  std::vector<std::string> labels;
  for (Cell cell : all) {
    labels.push_back(cell.Label());
    if (!IsChosen(cell.row, cell.column, selection.only)) continue;
    FSL_RETURN_IF_ERROR(Within(cell.Label(), CheckConfig(cell.config)));
    configs.push_back(cell.config);
    for (const uint32_t seed : selection.seeds) {
      cell.config.mutable_train()->set_seed(seed);
      cells.push_back(cell);
    }
  }
  if (cells.empty()) {
    return InputError("--only=", selection.only,
                      " is in no runnable cell's label. They are:\n  ",
                      absl::StrJoin(labels, "\n  "));
  }
  FSL_RETURN_IF_ERROR(
      Within("--set", CheckApplies(selection.overrides, configs)));
  return cells;
}

}  // namespace fsl
