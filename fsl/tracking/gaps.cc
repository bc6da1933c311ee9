#include "fsl/tracking/gaps.h"

#include <algorithm>

#include "fsl/config/backbone_name.h"
#include "fsl/tracking/identity.h"
#include "fsl/tracking/stored_runs.h"

namespace fsl {
namespace {

// Version 1 noted this of all given weights, whoever had trained them.
bool HasWeightsFile(const RunRecord& run) {
  return std::ranges::any_of(run.departures, [](const std::string& departure) {
    return departure.starts_with("Unless fsl trained the given weights");
  });
}

absl::Status FillRun(Database& database, const Lineage& lineage) {
  // The parent may have been trained again since. The id tells.
  RunRecord run = lineage.back();
  run.parent_weights = lineage[lineage.size() - 2].weights_hash;
  return database.Execute(
      "UPDATE runs SET parent_weights = ?, may_have_seen_test_classes = "
      "may_have_seen_test_classes OR ? WHERE id = ?",
      {RunId(run) == run.id ? run.parent_weights : "unknown",
       run.stage == Stage::kEval && HasWeightsFile(lineage[0]), run.id});
}

absl::Status FillCells(Database& database, const Lineage& lineage) {
  const RunRecord& run = lineage.back();
  const bool imported = run.provenance.device == kImportedDevice;
  return database.Execute(
      "UPDATE cells SET recipe = ?, backbone = ? "
      "WHERE recipe = '' AND status = 'done' AND eval_id = ?",
      {RecipeHash(lineage),
       imported ? "" : BackboneName(StoredConfig(run).backbone()), run.id});
}

}  // namespace

absl::Status FillGaps(Database& database) {
  for (const auto& [sql, fill] :
       {std::pair("SELECT id FROM main.runs WHERE parent_id IS NOT NULL AND "
                  "parent_weights = ''",
                  &FillRun),
        {"SELECT DISTINCT eval_id AS id FROM main.cells WHERE recipe = '' AND "
         "status = 'done'",
         &FillCells}}) {
    FSL_ASSIGN_OR_RETURN(const auto runs, SelectRuns(database, sql, {}));
    for (const RunRecord& run : runs) {
      FSL_ASSIGN_OR_RETURN(const Lineage lineage, SelectLineage(database, run));
      if (lineage[0].parent_id.empty())
        FSL_RETURN_IF_ERROR(fill(database, lineage));
    }
  }
  return absl::OkStatus();
}

}  // namespace fsl
