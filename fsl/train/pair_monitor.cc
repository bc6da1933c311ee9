#include "fsl/train/pair_monitor.h"

#include <ATen/ops/cat.h>
#include <c10/core/GradMode.h>

#include <array>
#include <set>

#include "fsl/base/status.h"
#include "fsl/objectives/mda.h"
#include "fsl/objectives/mkd.h"

namespace fsl {
namespace {

using at::Tensor;

// An encoded episode and its classifier.
struct Fitted {
  Episode episode;
  Classifier classifier;
};
using Pair = std::array<Fitted, 2>;

double Percent(const Prediction& p, const Tensor& labels) {
  return 100 * Accuracy(p.logits, labels).item<double>();
}

double OwnAccuracy(const Pair& pair) {
  double sum = 0;
  for (const auto& [e, f] : pair)
    sum += Percent(f.predict(e.query), e.query_labels);
  return sum / 2;
}

double Mdd(const MdaConfig& config, const Model& model, const Pair& pair) {
  Loss unused;
  return -MdaLoss(config, model,
                  {pair[0].episode, pair[0].classifier, pair[1].episode.query},
                  {}, unused)
              .item<double>();
}

double Mkd(const MkdConfig& config, const Pair& pair) {
  const Episode &a = pair[0].episode, &b = pair[1].episode;
  const Tensor queries = at::cat({a.query, b.query}, 1);
  const Tensor labels = at::cat({a.query_labels, b.query_labels});
  Prediction teacher = pair[0].classifier.predict(queries);
  Prediction student = pair[1].classifier.predict(queries);
  if (Percent(teacher, labels) <= Percent(student, labels))
    std::swap(teacher, student);
  return MkdLoss(config, teacher, student).item<double>();
}

}  // namespace

absl::StatusOr<std::vector<EpisodeMetric>> MeasurePairs(
    const PairMonitor& monitor, const Learner& learner, const Model& model,
    const Loader& loader, int64_t step, const Tick& tick) {
  const c10::NoGradGuard no_gradients;
  constexpr RandomKey kKey = RandomKey().Fork("pairs");
  std::vector<std::array<Draw, 2>> disjoint, same;
  std::set<int64_t> images;
  for (int i = 0; i < monitor.pairs; ++i) {
    disjoint.push_back(DrawDisjointPair(loader.classes(), monitor.shape,
                                        kKey.Fork("disjoint").Fork(i)));
    same.push_back(DrawSameClassPair(loader.classes(), monitor.shape,
                                     kKey.Fork("same").Fork(i)));
    for (const Draw& draw :
         {disjoint[i][0], disjoint[i][1], same[i][0], same[i][1]}) {
      images.insert(draw.support.begin(), draw.support.end());
      images.insert(draw.query.begin(), draw.query.end());
    }
  }
  EncodingCache cache(learner, model, loader);
  FSL_RETURN_IF_ERROR(cache.Fill(images, kCacheBytes, tick));
  const auto fit = [&](const Draw& draw) {
    const Episode e{cache.Get(draw.support),
                    loader.Labels(draw.ways, std::ssize(draw.support)),
                    cache.Get(draw.query),
                    loader.Labels(draw.ways, std::ssize(draw.query)),
                    draw.ways};
    return Fitted{
        e, learner.Fit(model, SupportOf(e), {.key = kKey, .step = step})};
  };

  const MlmtConfig& mlmt = monitor.objective.GetExtension(MlmtConfig::mlmt);
  const bool has_scorer = monitor.objective.HasExtension(MlmtConfig::mlmt) &&
                          mlmt.mda().kind() == MdaConfig::MDD &&
                          mlmt.mda().weight() > 0;
  std::vector<EpisodeMetric> metrics = {
      {"disjoint_accuracy"}, {"same_class_accuracy"}, {"mkd"}};
  if (has_scorer) metrics.push_back({"mdd"});
  for (int i = 0; i < monitor.pairs; ++i) {
    const Pair apart = {fit(disjoint[i][0]), fit(disjoint[i][1])};
    const Pair alike = {fit(same[i][0]), fit(same[i][1])};
    metrics[0].values.push_back(OwnAccuracy(apart));
    metrics[1].values.push_back(OwnAccuracy(alike));
    metrics[2].values.push_back(Mkd(mlmt.mkd(), alike));
    if (has_scorer) metrics[3].values.push_back(Mdd(mlmt.mda(), model, apart));
    FSL_RETURN_IF_ERROR(tick(1));
  }
  return metrics;
}

}  // namespace fsl
