#include "fsl/plan/plan.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_join.h"
#include "fsl/analysis/claims.h"
#include "fsl/base/status.h"
#include "fsl/config/fields.h"
#include "fsl/config/text.h"
#include "fsl/plan/checks.h"
#include "fsl/plan/layers.h"
#include "fsl/plan/stages.h"

namespace fsl {
namespace {

// Gives the cells of a column that have open constants as many trials each.
// --set may close those that had the spare candidates; verdicts then say so.
absl::Status EvenOutTrials(std::span<Cell> cells) {
  std::map<std::pair<std::string, std::string>, int> most;
  for (Cell& cell : cells) {
    if (cell.open.empty()) continue;
    // An unknown kind has no entry to ask.
    if (CheckConfig(cell.config).ok()) DropInert(cell.config, cell.open);
    int& trials = most[{cell.experiment, cell.column}];
    trials = std::max(trials, CountTrials(cell.open));
  }
  for (Cell& cell : cells) {
    const int trials = most[{cell.experiment, cell.column}];
    if (!cell.open.empty() && !AddSpare(trials, cell.open) &&
        cell.variant.empty())
      return InputError(cell.experiment, ", ", cell.Label(), " has ",
                        CountTrials(cell.open),
                        " trials, and another row of that column ", trials,
                        ". Give its open constants more `spare` candidates.");
    std::erase_if(cell.open, [](const Constant& constant) {
      return constant.candidates.size() == 1;
    });
  }
  return absl::OkStatus();
}

absl::Status CheckCell(const Cell& cell) {
  FSL_RETURN_IF_ERROR(CheckConfig(cell.config));
  for (const Constant& constant : cell.open) {
    for (const auto& [label, changes] : constant.candidates) {
      RunConfig config = cell.config;
      Override(changes, config);
      FSL_RETURN_IF_ERROR(
          Within(constant.name + " = " + label, CheckConfig(config)));
    }
  }
  return absl::OkStatus();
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

  RunConfig Changes(const RunConfig& at_paper_scale) {
    const std::string &train = at_paper_scale.dataset(),
                      &test = at_paper_scale.eval().dataset();
    if (auto first = names_.extract("")) names_[train] = first.mapped();
    RunConfig changes;
    used_.insert(train);
    if (names_.contains(train)) changes.set_dataset(names_[train]);
    if (test.empty()) return changes;
    used_.insert(test);
    if (names_.contains(test))
      changes.mutable_eval()->set_dataset(names_[test]);
    return changes;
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
absl::Status AddCells(const Experiment& experiment, const Selection& selection,
                      Replacements& replacements, std::vector<Cell>& cells) {
  const std::string& scale = selection.scale;
  const auto& [name, table, presets, file] = experiment;
  FSL_RETURN_IF_ERROR(CheckLabels(table));
  FSL_RETURN_IF_ERROR(CheckClaims(table));
  if (table.column().empty() ||
      std::ranges::none_of(table.row(), &Table::Row::has_layer))
    return InputError(
        "it has no cell to run. Give it a column, and a row with a `layer`.");
  for (const Table::Row& row : table.row()) {
    if (!row.has_layer() ||
        (scale == "demo" && !row.in_demo() && !selection.all_rows))
      continue;
    for (const Table::Column& column : table.column()) {
      const auto entry =
          std::ranges::find(row.entry(), column.label(), &Table::Entry::column);
      LayerList layers;
      for (const auto& [layer, place] :
           {std::pair(&table.base(), "base"),
            {&row.layer(), "row"},
            {&column.layer(), "column"},
            {entry != row.entry().end() ? &entry->layer()
                                        : &Layer::default_instance(),
             "entry"}})
        FSL_RETURN_IF_ERROR(
            Unfold(*layer, file + ", " + place, presets, layers));
      FSL_ASSIGN_OR_RETURN(
          cells.emplace_back(),
          Compose({name, row.label(), column.label(), {}, scale}, layers,
                  presets));
      Cell at_paper_scale{.scale = "paper"};
      for (const auto& [layer, origin] : layers)
        ApplyLayer(*layer, origin, at_paper_scale);
      Apply(replacements.Changes(at_paper_scale.config), "--dataset",
            cells.back());
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<Cell>> AllCells(
    std::span<const Experiment> experiments, const Selection& selection) {
  if (!IsScale(selection.scale)) {
    return InputError("--scale=", selection.scale,
                      " is not demo, small or paper.");
  }
  if (selection.overrides.train().has_seed()) {
    return InputError("--set: give training seeds with --seeds.");
  }
  std::vector<Cell> all;
  Replacements replacements(selection.datasets);
  for (const Experiment& experiment : experiments) {
    FSL_RETURN_IF_ERROR(Within(
        experiment.name, AddCells(experiment, selection, replacements, all)));
  }
  FSL_RETURN_IF_ERROR(replacements.CheckAllUsed());
  for (Cell& cell : all) {
    Apply(selection.overrides, "--set", cell);
    Override(selection.overrides, cell.trial);
    cell.variant = ToOneLine(selection.overrides);
  }
  FSL_RETURN_IF_ERROR(EvenOutTrials(all));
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
    FSL_RETURN_IF_ERROR(Within(cell.Label(), CheckCell(cell)));
    configs.push_back(cell.config);
    for (const uint32_t seed : selection.seeds) {
      cell.config.mutable_train()->set_seed(seed);
      cell.origins["train.seed"] = "--seeds";
      cells.push_back(cell);
    }
  }
  if (cells.empty()) {
    return InputError("--only=", selection.only,
                      " is in no runnable cell's label. They are:\n  ",
                      absl::StrJoin(labels, "\n  "),
                      selection.scale == "demo" && !selection.all_rows
                          ? "\nA demo may leave rows out; --all_rows adds them."
                          : "");
  }
  FSL_RETURN_IF_ERROR(
      Within("--set", CheckApplies(selection.overrides, configs)));
  return cells;
}

std::vector<Setting> Explain(const Cell& cell) {
  std::vector<Setting> settings;
  for (const auto& [path, value] : SetFields(Effective(cell.config))) {
    const auto origin = cell.origins.find(path);
    settings.push_back(
        {path, value,
         origin == cell.origins.end() ? "default" : origin->second});
  }
  for (const Constant& constant : cell.open) {
    settings.push_back(
        {"open " + constant.name,
         absl::StrJoin(constant.candidates, ", ",
                       [](std::string* out, const Candidate& each) {
                         *out += each.label;
                       }),
         "chosen on the validation classes"});
  }
  return settings;
}

}  // namespace fsl
