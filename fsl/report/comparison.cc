#include "fsl/report/comparison.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_join.h"
#include "fsl/base/status.h"
#include "fsl/config/meaning.h"
#include "fsl/report/differences.h"
#include "fsl/report/findings_document.h"

namespace fsl {
namespace {

// One side of the comparison.
struct Seeds {
  const RunRecord& run() const { return named.back(); }

  Lineage named;
  std::map<int64_t, Result> done;
  int failed = 0;
};

// Empty for random weights.
std::string StartingWeights(const Lineage& lineage) {
  return lineage[0].stage == Stage::kPretrain ? lineage[1].parent_weights : "";
}

// Adds the evaluations, and counts the failures, whose recipe and starting
// weights are those of the named run.
absl::Status AddSiblings(const Tracker& tracker, Seeds& seeds) {
  std::set<int64_t> failed;
  for (size_t length = 1; length <= seeds.named.size(); ++length) {
    const Lineage start(seeds.named.begin(), seeds.named.begin() + length);
    if (start.back().stage == Stage::kPretrain) continue;
    const std::string own = Recipe({start.back()}), recipe = Recipe(start);
    FSL_ASSIGN_OR_RETURN(const auto runs, tracker.RunsLike(start.back()));
    for (const RunRecord& run : runs) {
      if (Recipe({run}) != own) continue;
      FSL_ASSIGN_OR_RETURN(const Lineage lineage, tracker.ReadLineage(run));
      if (Recipe(lineage) != recipe ||
          StartingWeights(lineage) != StartingWeights(start))
        continue;
      if (run.status == RunStatus::kFailed)
        failed.insert(TrainingSeed(lineage));
      if (run.status == RunStatus::kDone && run.stage == Stage::kEval)
        seeds.done.try_emplace(TrainingSeed(lineage), lineage);
    }
  }
  seeds.failed = std::ranges::count_if(
      failed, [&](int64_t seed) { return !seeds.done.contains(seed); });
  return absl::OkStatus();
}

absl::StatusOr<Seeds> ReadSeeds(const Tracker& tracker, const std::string& id,
                                bool all_seeds) {
  Seeds seeds;
  FSL_ASSIGN_OR_RETURN(seeds.named, ResolveEvaluation(tracker, id));
  seeds.done[all_seeds ? TrainingSeed(seeds.named) : 0] = {seeds.named};
  if (all_seeds) FSL_RETURN_IF_ERROR(AddSiblings(tracker, seeds));
  for (auto& [seed, result] : seeds.done) {
    FSL_ASSIGN_OR_RETURN(result.metrics,
                         tracker.EpisodeMetrics(result.lineage.back().id));
  }
  return seeds;
}

absl::Status CheckSameEpisodes(const RunRecord& a, const RunRecord& b) {
  const auto fields = [](const RunRecord& run) {
    auto all = EpisodeFields(run);
    all["eval.episodes"] = absl::StrCat(StoredConfig(run).eval().episodes());
    return all;
  };
  std::vector<std::string> causes;
  const auto others = fields(b);
  for (const auto& [name, value] : fields(a)) {
    if (value == others.at(name)) continue;
    causes.push_back(absl::StrCat(name, " is ", value.substr(0, 12), " and ",
                                  others.at(name).substr(0, 12)));
  }
  if (causes.empty()) return absl::OkStatus();
  return InputError("runs ", a.id, " and ", b.id,
                    " met other episodes: ", absl::StrJoin(causes, "; "),
                    ". Test one of them again with `fsl eval RUN --set=...`.");
}

absl::StatusOr<bool> IsDemo(const Tracker& tracker, const Lineage& lineage) {
  FSL_ASSIGN_OR_RETURN(const auto cells, tracker.CellsUsing(lineage.back().id));
  return std::ranges::count(cells, "demo", &CellRecord::scale) > 0 ||
         std::ranges::any_of(lineage, [](const RunRecord& run) {
           return IsDemoDataset(run.dataset);
         });
}

std::string Describe(const char* name, const Seeds& seeds,
                     std::span<const Result* const> used) {
  const RunRecord* training = FindStage(seeds.named, Stage::kTrain);
  // An evaluation may have replaced the learner.
  const bool same =
      training != nullptr && StoredConfig(*training).learner().kind() ==
                                 StoredConfig(seeds.run()).learner().kind();
  return absl::StrCat(
      name, ": ", (same ? *training : seeds.run()).summary, ", on ",
      seeds.run().dataset, "; ",
      seeds.run().may_have_seen_test_classes ? absl::StrCat(kSeenMark, "; ")
                                             : "",
      absl::StrJoin(used, ", ", [](std::string* out, const Result* result) {
        absl::StrAppend(out, result->lineage.back().id, " (seed ",
                        TrainingSeed(result->lineage), ")");
      }));
}

}  // namespace

absl::StatusOr<Document> CompareRuns(const Tracker& tracker,
                                     const std::string& first,
                                     const std::string& second,
                                     bool all_seeds) {
  FSL_ASSIGN_OR_RETURN(const Seeds a, ReadSeeds(tracker, first, all_seeds));
  FSL_ASSIGN_OR_RETURN(const Seeds b, ReadSeeds(tracker, second, all_seeds));
  FSL_RETURN_IF_ERROR(CheckSameEpisodes(a.run(), b.run()));
  std::vector<const Result*> of_a, of_b;
  for (const auto& [seed, result] : a.done) {
    if (!b.done.contains(seed)) continue;
    of_a.push_back(&result);
    of_b.push_back(&b.done.at(seed));
  }
  if (of_a.empty()) {
    return InputError("runs ", a.run().id, " and ", b.run().id,
                      " have no training seed in common. Leave out "
                      "--all_seeds, or train the same seeds.");
  }
  FSL_ASSIGN_OR_RETURN(const bool a_is_demo, IsDemo(tracker, a.named));
  FSL_ASSIGN_OR_RETURN(const bool b_is_demo, IsDemo(tracker, b.named));
  const bool demo = a_is_demo || b_is_demo;

  std::vector<Finding> findings;
  for (const EpisodeMetric& metric : of_a[0]->metrics) {
    if (of_b[0]->Find(metric.name) == nullptr) continue;
    Contrast contrast{.first = "A",
                      .second = "B",
                      .metric = metric.name,
                      .first_failed = a.failed,
                      .second_failed = b.failed};
    Measure(of_a, of_b, contrast);
    findings.push_back({.claim = "A is above B",
                        .column = metric.name,
                        .contrasts = {contrast},
                        .reason = demo ? kDemoReason : ""});
  }
  Judge(findings);

  Document document = {Heading{2, "A against B"},
                       Items{{Describe("A", a, of_a), Describe("B", b, of_b)}}};
  FSL_ASSIGN_OR_RETURN(const Differences differences,
                       FindDifferences(tracker, a.named, tracker, b.named));
  // Of an imported run, only the episodes are known.
  if (!differences.config.empty() &&
      a.run().provenance.device != kImportedDevice &&
      b.run().provenance.device != kImportedDevice) {
    document.emplace_back(
        Tabular{{{"Other config"}, {"A"}, {"B"}}, {{"", differences.config}}});
  }
  Append(FindingsDocument(findings, demo ? "demo" : ""), document);
  if (!all_seeds && !demo) {
    document.emplace_back(
        Note{"`--all_seeds` adds the runs that differ from these in the "
             "training seed alone."});
  }
  return document;
}

}  // namespace fsl
