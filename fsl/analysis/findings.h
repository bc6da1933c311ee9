// Verdicts on paired differences. docs/verdicts.md gives the method.

#ifndef FSL_ANALYSIS_FINDINGS_H_
#define FSL_ANALYSIS_FINDINGS_H_

#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fsl/analysis/effect.h"
#include "fsl/analysis/lineage.h"
#include "fsl/analysis/trials.h"

namespace fsl {

// The chance of any wrong verdict in one family.
inline constexpr double kFamilyLevel = 0.05;
inline constexpr int kFewestSeeds = 3;
inline constexpr double kUnbounded = std::numeric_limits<double>::infinity();

// One side minus another, and where a claim puts that difference.
struct Contrast {
  std::string first, second;  // the sides' labels
  std::string metric, unit;
  double above = 0, below = kUnbounded;
  bool relative = false;  // in percent of the second side's mean

  std::optional<Effect> effect;
  std::string obstacle;  // why two measured sides give no effect
  std::optional<double> published;
  int first_failed = 0, second_failed = 0;  // seeds
  bool one_pretraining = false;             // for all seeds of a side
  bool may_have_seen_test_classes = false;  // either side
  std::string transductive;  // "", "the first", "the second" or "both"
  std::string first_backbone, second_backbone;  // that ran
  Choice first_choice, second_choice;           // of their open constants
  // Seeds of the first side whose validation kept the starting weights.
  int first_untrained = 0;
  std::optional<Sensitivity> sensitivity;
};

// Measures `contrast` on runs that are paired by their places, over the
// episodes that both sides have.
void Measure(std::span<const Result* const> first,
             std::span<const Result* const> second, Contrast& contrast);

enum class Verdict : uint8_t {
  kNotRun,
  kWithheld,
  kSupported,
  kContradicted,
  kInconclusive,
  // Neither supported nor contradicted, but an interval ends short of the
  // published gain.
  kExcluded
};
// "not run", "no verdict", "supported" and so on.
std::string_view Name(Verdict verdict);

// One claim in one column.
struct Finding {
  std::string claim, source, column;
  std::vector<Contrast> contrasts;
  // Why there is no verdict, or a weaker one than p alone would give.
  std::string reason;
  bool control = false;  // ours, and not the paper's

  Verdict verdict = Verdict::kNotRun;
  std::optional<double> p;      // after Holm's correction
  double level = kFamilyLevel;  // of its intervals
};

// Judges the controls as one family, and the other findings as another. One
// that already has a reason gets no verdict.
void Judge(std::span<Finding> findings);

// The comparison that its verdict rests on, or that is furthest from holding.
const Contrast& Deciding(const Finding& judged);

inline constexpr char kDemoReason[] = "demo figures say nothing about a claim";

}  // namespace fsl

#endif  // FSL_ANALYSIS_FINDINGS_H_
