#include "fsl/eval/evaluate.h"

#include <c10/core/GradMode.h>

#include <cmath>
#include <set>

#include "fsl/base/status.h"
#include "fsl/config/fields.h"
#include "fsl/eval/encoding_cache.h"

namespace fsl {
namespace {

// An inner loop that blows up can stay finite.
constexpr double kDivergedLogit = 1e9;

}  // namespace

absl::StatusOr<std::vector<EpisodeMetric>> Evaluate(
    const Learner& learner, const Model& model, const Loader& loader,
    const Evaluation& evaluation, const Tick& tick) {
  const c10::NoGradGuard no_gradients;
  const auto draw_episode = [&](int i) {
    return DrawEpisode(loader.classes(), evaluation.shape,
                       evaluation.key.Fork(i));
  };
  const bool plain_supports =
      evaluation.views == 1 && Canonical(evaluation.augment).empty();

  EncodingCache cache(learner, model, loader);
  double encoding_share = 0;
  if (evaluation.cache_bytes > 0 && !learner.adapts_backbone()) {
    std::set<int64_t> images;
    for (int i = 0; i < evaluation.episodes; ++i) {
      const Draw draw = draw_episode(i);
      images.insert(draw.query.begin(), draw.query.end());
      if (plain_supports)
        images.insert(draw.support.begin(), draw.support.end());
    }
    encoding_share = 0.9;
    FSL_RETURN_IF_ERROR(
        cache.Fill(images, evaluation.cache_bytes,
                   [&](double done) { return tick(encoding_share * done); }));
  }

  EpisodeMetric accuracy{"accuracy", "percent"};
  EpisodeMetric consistency{"consistency", "percent"};
  bool tells_queries_apart = false;
  for (int i = 0; i < evaluation.episodes; ++i) {
    const Draw draw = draw_episode(i);
    const Context context{.key = evaluation.key.Fork(i).Fork("learner"),
                          .step = evaluation.step};
    Support support{
        .labels = loader.Labels(draw.ways, std::ssize(draw.support)),
        .ways = draw.ways};
    if (plain_supports) {
      support.encoded = cache.Get(draw.support);
    } else {
      const at::Tensor views =
          loader.SupportViews(draw, evaluation.views, evaluation.augment,
                              evaluation.key.Fork(i).Fork("views"));
      support.encoded = learner.Encode(model, views, context).values;
    }
    const at::Tensor logits =  // [views, Q, N]
        learner.Fit(model, support, context)
            .predict(cache.Get(draw.query))
            .logits;

    if (!logits.abs().lt(kDivergedLogit).all().item<bool>()) {
      return absl::AbortedError(
          absl::StrCat("diverged: the logits of episode ", i,
                       " are huge or not finite. Lower "
                       "learner.inner_loop.rate, if there is one, or the "
                       "optimizer's rate."));
    }
    const at::Tensor choices = logits.argmax(-1);
    tells_queries_apart |=
        choices.ne(choices.narrow(1, 0, 1)).any().item<bool>();
    const at::Tensor labels = loader.Labels(draw.ways, std::ssize(draw.query));
    accuracy.values.push_back(100 * Accuracy(logits, labels).item<double>());
    if (evaluation.views > 1) {
      consistency.values.push_back(100 * Consistency(logits).item<double>());
    }
    FSL_RETURN_IF_ERROR(
        tick(std::lerp(encoding_share, 1, (i + 1.0) / evaluation.episodes)));
  }
  if (evaluation.refuse_collapse && !tells_queries_apart) {
    return absl::AbortedError(
        "collapsed: in every episode the model gives all queries one class. "
        "Lower the optimizer's rate, or train for longer.");
  }
  if (evaluation.views == 1) return std::vector{accuracy};
  return std::vector{accuracy, consistency};
}

}  // namespace fsl
