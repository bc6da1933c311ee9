#include "fsl/analysis/lineage.h"

#include <algorithm>

#include "fsl/base/status.h"

namespace fsl {

absl::StatusOr<Lineage> ResolveLineage(const Tracker& tracker,
                                       const std::string& id_or_prefix) {
  FSL_ASSIGN_OR_RETURN(const RunRecord run, tracker.ResolveRun(id_or_prefix));
  return tracker.ReadLineage(run);
}

absl::StatusOr<Lineage> ResolveEvaluation(const Tracker& tracker,
                                          const std::string& id) {
  FSL_ASSIGN_OR_RETURN(RunRecord run, tracker.ResolveRun(id));
  if (run.stage != Stage::kEval) {
    FSL_ASSIGN_OR_RETURN(const auto tests, tracker.Children(run.id));
    if (tests.size() != 1 || tests[0].stage != Stage::kEval) {
      std::string ids;
      for (const RunRecord& test : tests) {
        if (test.stage == Stage::kEval) ids += " " + test.id;
      }
      return InputError("run ", run.id,
                        " is no evaluation, and has not exactly one. ",
                        ids.empty() ? "Make one with `fsl eval " + run.id + "`."
                                    : "Name one of" + ids + ".");
    }
    run = tests[0];
  }
  if (run.status == RunStatus::kDone) return tracker.ReadLineage(run);
  return InputError("run ", run.id, " has no results. `fsl show ", run.id,
                    "` says why.");
}

absl::StatusOr<RunRecord> ResolveWeights(const Tracker& tracker,
                                         const std::string& id) {
  FSL_ASSIGN_OR_RETURN(Lineage lineage, ResolveLineage(tracker, id));
  if (lineage.back().stage == Stage::kEval) lineage.pop_back();
  if (!lineage.empty() && lineage.back().status == RunStatus::kDone)
    return lineage.back();
  return InputError("run ", id,
                    " has no weights: it has not finished, or another program "
                    "scored it. `fsl show ",
                    id, "` says which.");
}

std::string WhyNotPaired(const Lineage& a, const Lineage& b) {
  if (EpisodeFields(a.back()) != EpisodeFields(b.back()))
    return "the two sides met other episodes";
  if (a.back().may_have_seen_test_classes !=
      b.back().may_have_seen_test_classes)
    return absl::StrCat("one side alone ", kSeenMark);
  if (a[0].stage != Stage::kPretrain || b[0].stage != Stage::kPretrain ||
      a[1].parent_weights == b[1].parent_weights)
    return "";
  const std::string file = StoredConfig(a[0]).pretrain().weights();
  if (!file.empty() && file == StoredConfig(b[0]).pretrain().weights())
    return "the file of weights changed between the two sides";
  return Recipe({a[0]}) == Recipe({b[0]})
             ? "the two sides start from different runs of one pre-training"
             : "";
}

const EpisodeMetric* Result::Find(const std::string& metric) const {
  const auto found = std::ranges::find(metrics, metric, &EpisodeMetric::name);
  return found == metrics.end() ? nullptr : &*found;
}

}  // namespace fsl
