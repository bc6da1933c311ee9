#ifndef FSL_TRACKING_STATISTICS_H_
#define FSL_TRACKING_STATISTICS_H_

#include <span>

namespace fsl {

struct Estimate {
  double mean, ci95;
};

// The papers' interval over n episodes: 1.96 s / sqrt(n), where s is the
// population deviation. It says nothing about training seeds. NaN if n is 0.
Estimate MeanWithInterval(std::span<const double> values);

// The sample deviation (dividing by n - 1). NaN for fewer than two values.
double SampleDeviation(std::span<const double> values);

}  // namespace fsl

#endif  // FSL_TRACKING_STATISTICS_H_
