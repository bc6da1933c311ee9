#include "fsl/analysis/effect.h"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numbers>
#include <numeric>

#include "fsl/tracking/statistics.h"

namespace fsl {
namespace {

// More would narrow an interval by about 1%.
constexpr int64_t kMaxDegrees = 100;
constexpr double kPower = 0.8;

double Square(double x) { return x * x; }

// The point of [low, high] from which `holds` is true.
double Bisect(double low, double high, const auto& holds) {
  for (int i = 0; i < 50; ++i) {
    const double middle = (low + high) / 2;
    (holds(middle) ? high : low) = middle;
  }
  return high;
}

// The squares of the half-width's two parts.
double SeedPart(const Effect& effect, double level) {
  if (effect.seeds < 2) return 0;
  return Square(CriticalT(level, effect.seeds - 1)) * effect.seed_variance;
}

double EpisodePart(const Effect& effect, double level) {
  return Square(CriticalT(level, effect.episodes - 1)) *
         effect.episode_variance;
}

}  // namespace

double CriticalT(double level, int64_t degrees) {
  const boost::math::students_t t(std::min(degrees, kMaxDegrees));
  return quantile(complement(t, level / 2));
}

double Effect::HalfWidth(double level) const {
  return std::sqrt(SeedPart(*this, level) + EpisodePart(*this, level));
}

double Effect::PValue(double distance) const {
  if (!(distance > 0)) return 1;
  return std::exp(Bisect(std::log(1e-12), 0, [&](double log_level) {
    return HalfWidth(std::exp(log_level)) < distance;
  }));
}

double Effect::Detectable(double level) const {
  const double deviation = std::sqrt(seed_variance + episode_variance);
  if (deviation == 0) return 0;
  // Another set of seeds would estimate their deviation as x times this one,
  // where x has the density below.
  const double degrees = std::clamp<int64_t>(seeds - 1, 1, kMaxDegrees);
  const double of_seeds = SeedPart(*this, level),
               of_episodes = EpisodePart(*this, level);
  const auto power = [&](double truth) {
    double detected = 0, all = 0;
    for (int i = 0; i < 500; ++i) {
      const double x = (i + 0.5) / 100;
      const double density =
          std::pow(x, degrees - 1) * std::exp(-degrees * Square(x) / 2);
      const double width = std::sqrt(of_seeds * Square(x) + of_episodes);
      detected += density *
                  std::erfc((width - truth) / deviation / std::numbers::sqrt2) /
                  2;
      all += density;
    }
    return detected / all;
  };
  return Bisect(0, 3 * (HalfWidth(level) + deviation),
                [&](double truth) { return power(truth) >= kPower; });
}

Effect CrossedEffect(std::span<const std::vector<double>> differences) {
  Effect effect{.seeds = std::ssize(differences),
                .episodes = std::ssize(differences[0])};
  const double seeds = effect.seeds, episodes = effect.episodes;
  std::vector<double> by_seed, by_episode(effect.episodes);
  for (const std::vector<double>& row : differences) {
    by_seed.push_back(MeanWithInterval(row).mean);
    for (size_t e = 0; e < row.size(); ++e) by_episode[e] += row[e] / seeds;
  }
  effect.mean = MeanWithInterval(by_seed).mean;
  effect.episode_variance = Square(SampleDeviation(by_episode)) / episodes;
  if (effect.seeds == 1) return effect;

  double residual = 0;
  for (size_t s = 0; s < by_seed.size(); ++s) {
    for (size_t e = 0; e < by_episode.size(); ++e) {
      residual +=
          Square(differences[s][e] - by_seed[s] - by_episode[e] + effect.mean);
    }
  }
  residual /= (seeds - 1) * (episodes - 1) * seeds * episodes;
  // Both kinds of mean carry the residual, which must count once, even if the
  // seeds agree so well by chance that they show less of it.
  effect.seed_variance = Square(SampleDeviation(by_seed)) / seeds;
  effect.episode_variance = std::max(
      effect.episode_variance - std::min(residual, effect.seed_variance), 0.0);
  return effect;
}

std::vector<Corrected> Holm(std::span<const double> p, double family_level) {
  std::vector<size_t> order(p.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t i) { return p[i]; });
  std::vector<Corrected> corrected(p.size());
  Corrected last{.p = 0};
  double left = p.size();
  for (const size_t i : order) {
    // After the first test that fails, the level rises no further.
    if (last.p < family_level) last.level = family_level / left;
    last.p = std::clamp(p[i] * left--, last.p, 1.0);
    corrected[i] = last;
  }
  return corrected;
}

}  // namespace fsl
