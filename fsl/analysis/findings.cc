#include "fsl/analysis/findings.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_cat.h"
#include "fsl/tracking/identity.h"
#include "fsl/tracking/statistics.h"

namespace fsl {
namespace {

bool SharesOnePretraining(std::span<const Result* const> seeds) {
  std::set<std::string> starts;
  for (const Result* result : seeds) {
    const RunRecord* start = FindStage(result->lineage, Stage::kPretrain);
    if (start == nullptr) return false;
    starts.insert(start->id);
  }
  return seeds.size() > 1 && starts.size() == 1;
}

// How far the effect lies inside the claimed range; negative if outside.
double Depth(const Contrast& contrast) {
  return std::min(contrast.effect->mean - contrast.above,
                  contrast.below - contrast.effect->mean);
}

bool IsInside(const Finding& finding) {
  return std::ranges::all_of(finding.contrasts,
                             [](const Contrast& c) { return Depth(c) > 0; });
}

// Support needs every comparison, so the weakest decides. Any one can
// contradict, so the strongest decides, after Bonferroni's correction.
double PValue(const Finding& finding) {
  double support = 0, contradiction = 1;
  for (const Contrast& contrast : finding.contrasts) {
    support = std::max(support, contrast.effect->PValue(Depth(contrast)));
    contradiction =
        std::min(contradiction, contrast.effect->PValue(-Depth(contrast)) *
                                    finding.contrasts.size());
  }
  return std::min(support, contradiction);
}

// A failed seed has no figure, so its side looks better than it is. This is
// whether that could have brought the verdict about.
bool RestsOnSurvivors(const Contrast& contrast, bool supported) {
  const bool raised = contrast.first_failed > 0,
             lowered = contrast.second_failed > 0;
  if (supported) {
    return (raised && contrast.above > -kUnbounded) ||
           (lowered && contrast.below < kUnbounded);
  }
  return (raised && contrast.effect->mean > contrast.below) ||
         (lowered && contrast.effect->mean < contrast.above);
}

// How many half-widths the effect falls short of a published gain that the
// claim rests on; 0 if there is none. Any comparison may, so they share the
// level.
double Shortfall(const Finding& finding, const Contrast& contrast) {
  if (!contrast.published || *contrast.published <= contrast.above ||
      contrast.below < kUnbounded || contrast.second_failed > 0)
    return 0;
  return (*contrast.published - contrast.effect->mean) /
         contrast.effect->HalfWidth(finding.level / finding.contrasts.size());
}

// Settles a finding that cannot be tested, and says whether it can.
bool IsTestable(Finding& finding) {
  std::string reason;
  bool begun = false;
  for (const Contrast& contrast : finding.contrasts) {
    const bool failed = contrast.first_failed + contrast.second_failed > 0;
    begun |= contrast.effect || failed || !contrast.obstacle.empty();
    if (!contrast.effect) {
      reason = !contrast.obstacle.empty() ? contrast.obstacle
               : failed                   ? "a cell failed"
                                          : "a cell has not run";
    } else if (contrast.effect->seeds < kFewestSeeds && reason.empty()) {
      reason = absl::StrCat(
          "fewer than ", kFewestSeeds,
          " seeds cannot tell an effect from the luck of training");
    }
  }
  if (finding.reason.empty()) finding.reason = reason;
  finding.verdict = begun ? Verdict::kWithheld : Verdict::kNotRun;
  return begun && finding.reason.empty();
}

void Conclude(const Corrected& corrected, Finding& finding) {
  finding.p = corrected.p;
  finding.level = corrected.level;
  finding.verdict = Verdict::kInconclusive;
  if (corrected.p >= kFamilyLevel) {
    if (std::ranges::any_of(finding.contrasts, [&](const Contrast& contrast) {
          return Shortfall(finding, contrast) > 1;
        })) {
      finding.verdict = Verdict::kExcluded;
    } else if (std::ranges::any_of(
                   finding.contrasts, [&](const Contrast& contrast) {
                     return contrast.effect->HalfWidth(finding.level) <
                            -Depth(contrast);
                   })) {
      finding.reason = "one of several comparisons may miss so far by chance";
    }
    return;
  }
  const bool supported = IsInside(finding);
  if (std::ranges::any_of(finding.contrasts, [&](const Contrast& contrast) {
        return RestsOnSurvivors(contrast, supported);
      })) {
    finding.reason = "the side that looks better has failed seeds";
  } else {
    finding.verdict = supported ? Verdict::kSupported : Verdict::kContradicted;
  }
}

}  // namespace

void Measure(std::span<const Result* const> first,
             std::span<const Result* const> second, Contrast& contrast) {
  for (size_t seed = 0; seed < first.size(); ++seed) {
    const Lineage &a = first[seed]->lineage, &b = second[seed]->lineage;
    contrast.may_have_seen_test_classes |=
        a.back().may_have_seen_test_classes ||
        b.back().may_have_seen_test_classes;
    constexpr const char* kSides[] = {"", "the first", "the second", "both"};
    contrast.transductive = kSides[(IsTransductive(a.back()) ? 1 : 0) +
                                   (IsTransductive(b.back()) ? 2 : 0)];
    if (const RunRecord* training = FindStage(a, Stage::kTrain);
        training != nullptr && training->selected_step == 0 &&
        StoredConfig(*training).train().validation().at_start())
      ++contrast.first_untrained;
    contrast.obstacle = WhyNotPaired(a, b);
    if (!contrast.obstacle.empty()) return;
  }
  std::vector<std::vector<double>> differences;
  double baseline = 0;
  for (size_t seed = 0; seed < first.size(); ++seed) {
    const EpisodeMetric *a = first[seed]->Find(contrast.metric),
                        *b = second[seed]->Find(contrast.metric);
    if (a == nullptr || b == nullptr) {
      contrast.obstacle = "a side has no " + contrast.metric;
      return;
    }
    const size_t episodes = std::min(a->values.size(), b->values.size());
    if (episodes < 2) {
      contrast.obstacle = "one episode gives no interval";
      return;
    }
    contrast.unit = a->unit;
    differences.emplace_back(episodes);
    for (size_t e = 0; e < episodes; ++e)
      differences[seed][e] = a->values[e] - b->values[e];
    baseline +=
        MeanWithInterval({b->values.data(), episodes}).mean / first.size();
  }
  for (std::vector<double>& row : differences) {
    for (double& value : row) value *= contrast.relative ? 100 / baseline : 1;
  }
  contrast.effect = CrossedEffect(differences);
  contrast.one_pretraining =
      SharesOnePretraining(first) || SharesOnePretraining(second);
}

std::string_view Name(Verdict verdict) {
  constexpr std::string_view kNames[] = {
      "not run",      "no verdict",   "supported",
      "contradicted", "inconclusive", "published gain excluded"};
  return kNames[static_cast<int>(verdict)];
}

const Contrast& Deciding(const Finding& judged) {
  return *std::ranges::max_element(
      judged.contrasts, {}, [&](const Contrast& c) {
        return judged.verdict == Verdict::kExcluded
                   ? Shortfall(judged, c)
                   : -Depth(c) / c.effect->HalfWidth(judged.level);
      });
}

void Judge(std::span<Finding> findings) {
  for (const bool controls : {false, true}) {
    std::vector<Finding*> family;
    std::vector<double> p;
    for (Finding& finding : findings) {
      if (finding.control != controls || !IsTestable(finding)) continue;
      family.push_back(&finding);
      p.push_back(PValue(finding));
    }
    const std::vector<Corrected> corrected = Holm(p, kFamilyLevel);
    for (size_t i = 0; i < family.size(); ++i)
      Conclude(corrected[i], *family[i]);
  }
}

}  // namespace fsl
