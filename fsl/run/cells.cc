#include "fsl/run/cells.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "fsl/base/hash.h"
#include "fsl/base/log.h"
#include "fsl/base/status.h"
#include "fsl/config/text.h"
#include "fsl/plan/checks.h"
#include "fsl/plan/stages.h"
#include "fsl/run/tuning.h"
#include "fsl/tracking/identity.h"

namespace fsl {

absl::StatusOr<std::vector<OpenCell>> OpenCells(std::span<const Cell> planned,
                                                const Workspace& workspace) {
  std::vector<OpenCell> cells;
  for (const Cell& cell : planned) {
    cells.push_back({cell, OpenInputs(cell.config, workspace.data_dir)});
    const absl::Status& status = cells.back().inputs.status();
    if (status.ok() || absl::IsNotFound(status)) continue;
    return Within(absl::StrCat(cell.experiment, ", ", cell.Label()), status);
  }
  return cells;
}

absl::StatusOr<std::vector<OpenCell>> OpenCells(
    std::span<const Experiment> experiments, const Selection& selection,
    const Workspace& workspace) {
  FSL_ASSIGN_OR_RETURN(const auto planned, PlanCells(experiments, selection));
  auto cells = OpenCells(planned, workspace);
  const absl::Status status =
      cells.ok() ? WithTrials(*cells, nullptr, workspace).status()
                 : cells.status();
  if (status.ok()) return cells;
  return absl::Status(
      status.code(),
      absl::StrCat(status.message(),
                   " --set changes fields, and --only chooses cells."));
}

absl::StatusOr<std::vector<OpenCell>> WithTrials(
    std::span<const OpenCell> cells, const Tracker* tracker,
    const Workspace& workspace) {
  std::vector<OpenCell> all;
  std::set<std::pair<std::string, std::string>> tuned;
  for (const OpenCell& cell : cells) {
    if (cell.open.empty()) {
      all.push_back(cell);
      continue;
    }
    FSL_ASSIGN_OR_RETURN(Tuning tuning, KnownTuning(cell, tracker, workspace));
    if (!tuned.emplace(cell.experiment, cell.Label()).second)
      tuning.tried.clear();
    tuning.tried.push_back(tuning.cell);
    FSL_ASSIGN_OR_RETURN(const auto opened, OpenCells(tuning.tried, workspace));
    all.insert(all.end(), opened.begin(), opened.end());
  }
  return all;
}

absl::Status CheckSomeHaveData(std::span<const OpenCell> cells) {
  const bool some = std::ranges::any_of(
      cells, [](const OpenCell& cell) { return cell.inputs.ok(); });
  return some ? absl::OkStatus() : cells[0].inputs.status();
}

// Of all that decides a cell's trials, given its first candidates' recipe.
static std::string SearchHash(const Cell& cell, const std::string& recipe) {
  Hasher search;
  search.Add(recipe).Add(ToOneLine(cell.trial));
  for (const Constant& constant : cell.open) {
    search.Add(constant.name);
    for (const Candidate& candidate : constant.candidates)
      search.Add(ToOneLine(candidate.changes));
  }
  return search.Hex().substr(0, recipe.size());
}

CellRecord RecordOf(const OpenCell& cell, const Chain& chain) {
  CellRecord record{.experiment = cell.experiment,
                    .row_label = cell.row,
                    .column_label = cell.column,
                    .scale = cell.scale,
                    .variant = cell.variant,
                    .dataset = DataName(cell.config),
                    .numerics_version = kNumericsVersion,
                    .seed = cell.config.train().seed()};
  if (!cell.inputs.ok()) {
    record.status = CellStatus::kMissing;
    record.message = cell.inputs.status().message();
    return record;
  }
  const auto both = [&](std::string PackInfo::* field) {
    return JoinIfTwoDatasets(cell.config, cell.inputs->train.info().*field,
                             cell.inputs->test.info().*field);
  };
  record.data_fingerprint = both(&PackInfo::fingerprint);
  record.benchmark = both(&PackInfo::benchmark);
  Lineage planned;
  for (const Stage stage : Stages(cell.config)) {
    planned.push_back(DescribeRun(cell.inputs->config, stage,
                                  cell.inputs->pack(stage), nullptr));
  }
  record.recipe = RecipeHash(planned);
  if (!cell.open.empty()) record.recipe = SearchHash(cell, record.recipe);
  record.backbone = BackboneName(cell.inputs->config.backbone());
  for (const RunRecord& run : chain.runs) {
    (run.stage == Stage::kPretrain ? record.pretrain_id
     : run.stage == Stage::kTrain  ? record.train_id
                                   : record.eval_id) = run.id;
  }
  record.status = chain.failure.ok() ? CellStatus::kDone : CellStatus::kFailed;
  record.message = chain.failure.message();
  return record;
}

absl::Status SavePlans(std::span<const Cell> cells, const Workspace& workspace,
                       Tracker& tracker) {
  std::vector<CellRecord> plans;
  for (const Cell& cell : cells) {
    if (!CheckConfig(cell.config).ok()) continue;
    const OpenCell open = {cell, PeekInputs(cell.config, workspace.data_dir)};
    if (open.inputs.ok()) plans.push_back(RecordOf(open, {}));
  }
  return tracker.SavePlans(plans);
}

// Reports show only the rows of the table that was saved last under a name.
static absl::Status CheckReplacement(const Experiment& experiment,
                                     const Tracker& tracker) {
  if (experiment.name == kSingleRuns)
    return InputError(experiment.file, ": the name ", kSingleRuns,
                      " is taken. Rename the file, or give it as NAME=FILE.");
  FSL_ASSIGN_OR_RETURN(const auto cells, tracker.Cells(experiment.name));
  std::set<std::string> kept, hidden;
  for (const CellRecord& cell : cells) {
    if (cell.status == CellStatus::kMissing) continue;
    const auto& rows = experiment.table.row();
    (std::ranges::count(rows, cell.row_label, &Table::Row::label) > 0 ? kept
                                                                      : hidden)
        .insert(cell.row_label);
  }
  if (hidden.empty()) return absl::OkStatus();
  FSL_ASSIGN_OR_RETURN(const Table stored, tracker.LoadTable(experiment.name));
  if (kept.empty() && stored.title() != experiment.table.title()) {
    return InputError(experiment.file,
                      ": the database has another table called ",
                      experiment.name, " (", stored.title(),
                      "). Rename the file, or give it as NAME=FILE.");
  }
  std::erase_if(hidden, [&](const std::string& label) {
    return std::ranges::count(stored.row(), label, &Table::Row::label) == 0;
  });
  if (!hidden.empty())
    Warn(absl::StrCat(
        experiment.name, " no longer has the rows ",
        absl::StrJoin(hidden, ", "),
        ". Their results stay in the database, but leave the reports."));
  return absl::OkStatus();
}

absl::Status SaveTables(std::span<const Experiment> experiments,
                        const Selection& selection, const Workspace& workspace,
                        Tracker& tracker) {
  FSL_ASSIGN_OR_RETURN(const auto cells, AllCells(experiments, selection));
  for (const Experiment& experiment : experiments)
    FSL_RETURN_IF_ERROR(CheckReplacement(experiment, tracker));
  FSL_RETURN_IF_ERROR(SavePlans(cells, workspace, tracker));
  for (const Experiment& experiment : experiments)
    FSL_RETURN_IF_ERROR(tracker.SaveTable(experiment.name, experiment.table));
  return absl::OkStatus();
}

}  // namespace fsl
