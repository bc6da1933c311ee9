// The table of the evaluations that no other table has. A column stands for
// a test, and a row for all else but the training seed.

#include "fsl/tracking/single_runs.h"

#include "fsl/base/hash.h"
#include "fsl/config/backbone_name.h"
#include "fsl/config/fields.h"
#include "fsl/config/meaning.h"
#include "fsl/tracking/identity.h"
#include "fsl/tracking/stored_runs.h"
#include "fsl/tracking/tracker.h"

namespace fsl {
namespace {

constexpr char kWithoutCell[] = R"sql(
SELECT id FROM runs WHERE stage = 'eval' AND status = 'done' AND ? IN ('', id)
AND id NOT IN (SELECT eval_id FROM cells WHERE eval_id IS NOT NULL) ORDER BY started_at, id)sql";

constexpr char kAddTable[] = R"sql(
INSERT OR IGNORE INTO experiments (experiment, title, benchmark, definition)
VALUES (?1, ?2, '', 'title: "' || ?2 || '" sweep: true note: "Seeds of one recipe share a row, and the digits '
        || 'after `#` tell recipes apart. `fsl runs` shows how they differ."'))sql";

std::string ShapeInWords(const RunConfig& config) {
  return absl::StrCat(config.episode().ways(), "-way ",
                      config.episode().shots(), "-shot");
}

std::string ColumnOf(const RunConfig& config) {
  RunConfig usual;
  Complete(usual);
  auto defaults = SetFields(usual);
  std::string label = ShapeInWords(config);
  for (const auto& [path, value] : SetFields(config)) {
    if ((path.starts_with("eval.") || path == "episode.queries") &&
        value != defaults[path])
      absl::StrAppend(&label, ", ", path.substr(path.find('.') + 1), " ",
                      value);
  }
  return label;
}

// Such as " #3fa9c1".
std::string RowMark(Lineage lineage) {
  RunConfig tested = StoredConfig(lineage.back());
  tested.clear_dataset();
  tested.clear_episode();
  tested.clear_eval();
  tested.mutable_train()->clear_seed();
  const std::string start =
      lineage[0].stage == Stage::kPretrain ? lineage[1].parent_weights : "";
  lineage.pop_back();
  return " #" + Hasher()
                    .Add(Recipe(lineage))
                    .Add(start)
                    .Add(Canonical(tested))
                    .Hex()
                    .substr(0, 6);
}

absl::StatusOr<std::string> RowOf(const Database& database,
                                  const Lineage& lineage, std::string title) {
  if (lineage.back().provenance.device == kImportedDevice)
    return lineage.back().summary;
  const std::string mark = RowMark(lineage);
  const RunRecord& parent = lineage[lineage.size() - 2];
  if (title.empty()) {
    const std::string learner = StoredConfig(lineage.back()).learner().kind();
    title = parent.summary.starts_with(learner)
                ? parent.summary
                : learner + " on " + parent.summary;
  }
  std::string label = title + mark;
  FSL_RETURN_IF_ERROR(database.ForEach(
      "SELECT row_label FROM cells WHERE experiment = ?1 AND substr(row_label, "
      "-length(?2)) = ?2",
      {kSingleRuns, mark},
      [&](const SqlRow& row) { label = row.Text("row_label"); }));
  return label;
}

absl::Status AddCell(Database& database, const Lineage& lineage,
                     const std::string& title) {
  const RunRecord& run = lineage.back();
  const RunConfig config = StoredConfig(run);
  const auto id = [&](Stage stage) {
    const RunRecord* found = FindStage(lineage, stage);
    return found == nullptr ? "" : found->id;
  };
  FSL_ASSIGN_OR_RETURN(const std::string row, RowOf(database, lineage, title));
  FSL_RETURN_IF_ERROR(
      database.Execute(kAddTable, {kSingleRuns, "Runs outside any table"}));
  return InsertCell(
      database,
      {.experiment = kSingleRuns,
       .row_label = row,
       .column_label = ColumnOf(config),
       .scale = IsDemoDataset(run.dataset) ? "demo" : "custom",
       .dataset = run.dataset,
       .data_fingerprint = run.data_fingerprint,
       .numerics_version = run.numerics_version,
       .seed = TrainingSeed(lineage),
       .pretrain_id = id(Stage::kPretrain),
       .train_id = id(Stage::kTrain),
       .eval_id = run.id,
       .recipe = RecipeHash(lineage),
       .backbone = lineage.size() == 1 ? "" : BackboneName(config.backbone())});
}

absl::Status AddCells(Database& database, const std::string& id,
                      const std::string& title) {
  FSL_ASSIGN_OR_RETURN(const auto runs,
                       SelectRuns(database, kWithoutCell, {id}));
  for (const RunRecord& run : runs) {
    FSL_ASSIGN_OR_RETURN(const Lineage lineage, SelectLineage(database, run));
    // A cluster's job has only its own run.
    if (lineage[0].parent_id.empty() &&
        (lineage.size() > 1 || run.provenance.device == kImportedDevice))
      FSL_RETURN_IF_ERROR(AddCell(database, lineage, title));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status AddAllSingleRuns(Database& database) {
  return AddCells(database, "", "");
}

absl::Status Tracker::AddSingleRun(const RunRecord& evaluation,
                                   const std::string& title) {
  return database_.Transaction(
      [&] { return AddCells(database_, evaluation.id, title); });
}

}  // namespace fsl
