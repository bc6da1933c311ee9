// A paired difference over training seeds and test episodes. docs/verdicts.md
// gives the method.

#ifndef FSL_ANALYSIS_EFFECT_H_
#define FSL_ANALYSIS_EFFECT_H_

#include <cstdint>
#include <span>
#include <vector>

namespace fsl {

// The t for which |T| > t has probability `level`, by Student's distribution.
double CriticalT(double level, int64_t degrees);

// A `level` is the chance of error, such as 0.05, over both sides.
struct Effect {
  // Of the interval around `mean`. With one seed it covers episodes only.
  double HalfWidth(double level) const;
  // The lowest level at which the interval stays `distance` or less from the
  // mean; 1 unless that is positive.
  double PValue(double distance) const;
  // The smallest true effect whose interval would exclude 0 four times in five.
  double Detectable(double level) const;

  double mean = 0;
  int64_t seeds = 0, episodes = 0;
  // The two parts of the mean's variance. The first includes the residual.
  double seed_variance = 0, episode_variance = 0;
};

// `differences` is [seeds, episodes], with at least one seed and two episodes.
Effect CrossedEffect(std::span<const std::vector<double>> differences);

// Holm's correction for one of a family of tests.
struct Corrected {
  double p = 1;
  // What the uncorrected p had to be below.
  double level = 0;
};
std::vector<Corrected> Holm(std::span<const double> p, double family_level);

}  // namespace fsl

#endif  // FSL_ANALYSIS_EFFECT_H_
