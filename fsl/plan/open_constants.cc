#include "fsl/plan/open_constants.h"

#include <algorithm>
#include <set>

#include "fsl/base/status.h"
#include "fsl/config/fields.h"
#include "fsl/config/meaning.h"
#include "fsl/plan/stages.h"

namespace fsl {
namespace {

constexpr size_t kMaxCandidates = 100;

// A list counts as one field.
std::set<std::string> PathsIn(const RunConfig& changes) {
  std::set<std::string> paths;
  for (const auto& [path, value] : SetFields(changes))
    paths.insert(path.substr(0, path.find('[')));
  return paths;
}

bool ChangesTheTest(const std::string& path) {
  return path == "dataset" || path.ends_with(".seed") ||
         path == "input.rotated_classes" || path.starts_with("episode.") ||
         (path.starts_with("eval.") && path != "eval.inner_steps");
}

}  // namespace

absl::Status CheckConstant(const Constant& constant) {
  std::vector<Candidate> all = constant.candidates;
  all.insert(all.end(), constant.spare.begin(), constant.spare.end());
  if (constant.name.empty())
    return InputError("give it a `field` or a `name`.");
  if (constant.candidates.empty() || all.size() < 2 ||
      all.size() > kMaxCandidates)
    return InputError("give it a `candidate`, and 2 to ", kMaxCandidates,
                      " with the spare ones.");
  const std::set<std::string> paths = PathsIn(all[0].changes);
  std::set<std::map<std::string, std::string>> seen;
  for (const auto& [label, changes] : all) {
    if (PathsIn(changes) != paths)
      return InputError(label, " and ", all[0].label,
                        " set different fields. Set the same in both.");
    if (!seen.insert(SetFields(changes)).second)
      return InputError(label, " comes twice. Remove one.");
  }
  const auto bad = std::ranges::find_if(paths, ChangesTheTest);
  if (bad == paths.end()) return absl::OkStatus();
  return InputError(*bad,
                    " belongs to the test, and cannot be tuned. Give each "
                    "value a column, or use --seeds.");
}

void Close(const RunConfig& changes, Constants& constants) {
  if (constants.empty()) return;
  const std::set<std::string> fixed = PathsIn(changes);
  std::erase_if(constants, [&](const Constant& constant) {
    return std::ranges::find_first_of(
               fixed, PathsIn(constant.candidates[0].changes)) != fixed.end();
  });
}

void DropInert(const RunConfig& config, Constants& constants) {
  std::erase_if(constants, [&](const Constant& constant) {
    std::set<std::string> forms;
    for (const auto* list : {&constant.candidates, &constant.spare}) {
      for (const Candidate& candidate : *list) {
        RunConfig changed = config;
        Override(candidate.changes, changed);
        changed = Effective(changed);
        const std::string weights = changed.pretrain().weights();
        ClearWhatChangesNoResult(changed);
        forms.insert(Canonical(changed) + weights);
      }
    }
    return forms.size() == 1 || IsTiming(config);
  });
}

int CountTrials(const Constants& constants) {
  int trials = constants.empty() ? 0 : 1;
  for (const Constant& constant : constants)
    trials += std::ssize(constant.candidates) - 1;
  return trials;
}

bool AddSpare(int trials, Constants& constants) {
  for (size_t round = 0; round < kMaxCandidates; ++round) {
    for (Constant& constant : constants) {
      if (round < constant.spare.size() && CountTrials(constants) < trials)
        constant.candidates.push_back(constant.spare[round]);
    }
  }
  return CountTrials(constants) == trials;
}

RunConfig OnValidation(RunConfig config) {
  config.mutable_eval()->clear_dataset();
  config.mutable_eval()->set_split(EvalConfig::VAL);
  return config;
}

}  // namespace fsl
