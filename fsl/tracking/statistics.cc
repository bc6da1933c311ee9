#include "fsl/tracking/statistics.h"

#include <cmath>
#include <limits>
#include <numeric>

namespace fsl {
namespace {

double Mean(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) /
         static_cast<double>(values.size());
}

double SquaredDeviations(std::span<const double> values) {
  const double mean = Mean(values);
  double sum = 0;
  for (const double value : values) sum += (value - mean) * (value - mean);
  return sum;
}

}  // namespace

Estimate MeanWithInterval(std::span<const double> values) {
  const auto n = static_cast<double>(values.size());
  const double deviation = std::sqrt(SquaredDeviations(values) / n);
  return {.mean = Mean(values), .ci95 = 1.96 * deviation / std::sqrt(n)};
}

double SampleDeviation(std::span<const double> values) {
  if (values.size() < 2) return std::numeric_limits<double>::quiet_NaN();
  return std::sqrt(SquaredDeviations(values) /
                   static_cast<double>(values.size() - 1));
}

}  // namespace fsl
