#include "fsl/eval/evaluate.h"

#include <c10/core/GradMode.h>

#include <algorithm>
#include <cmath>

#include "fsl/base/status.h"
#include "fsl/eval/consistency.h"

namespace fsl {
namespace {

// An inner loop that blows up can stay finite.
constexpr double kDivergedLogit = 1e9;
// Among the scores, but no metric: 1 if the queries got several classes.
constexpr char kVaried[] = "varied";

}  // namespace

absl::StatusOr<std::vector<EpisodeMetric>> Evaluate(
    const Learner& learner, const Model& model, const Loader& loader,
    const Evaluation& evaluation, const Tick& tick, EpisodeScores* so_far) {
  const c10::NoGradGuard no_gradients;
  TestEpisodes episodes(learner, model, loader, evaluation);
  const double encoding_share = learner.adapts_backbone() ? 0 : 0.9;
  FSL_RETURN_IF_ERROR(episodes.Prepare(
      [&](double done) { return tick(encoding_share * done); }));

  EpisodeScores fresh;
  EpisodeScores& scores = so_far != nullptr ? *so_far : fresh;
  for (int i = static_cast<int>(scores[kVaried].size());
       i < evaluation.episodes; ++i) {
    const Draw draw = episodes.At(i);
    const Classifier classifier = episodes.Fit(i);
    const at::Tensor queries = episodes.Encoded(draw.query);
    const at::Tensor logits = classifier.predict(queries).logits;  // [n, Q, N]
    if (!logits.abs().lt(kDivergedLogit).all().item<bool>()) {
      return absl::AbortedError(
          absl::StrCat("diverged: the logits of episode ", i,
                       " are huge or not finite. Lower "
                       "learner.inner_loop.rate, if there is one, or the "
                       "optimizer's rate."));
    }
    const at::Tensor choices = logits.argmax(-1);
    scores[kVaried].push_back(
        choices.ne(choices.narrow(1, 0, 1)).any().item<double>());
    const at::Tensor labels = loader.Labels(draw.ways, std::ssize(draw.query));
    scores["accuracy"].push_back(100 * Accuracy(logits, labels).item<double>());
    if (evaluation.uneven) {
      const at::Tensor some = loader.Integers(UnevenQueries(
          draw.ways, labels.size(0), evaluation.key.Fork(i).Fork("uneven")));
      scores["accuracy_uneven"].push_back(
          100 *
          Accuracy(classifier.predict(queries.index_select(1, some)).logits,
                   labels.index_select(0, some))
              .item<double>());
    }
    if (evaluation.views > 1) {
      const at::Tensor unadapted =
          classifier.predict_unadapted
              ? classifier.predict_unadapted(queries).logits
              : at::Tensor();
      for (const auto& [name, value] : Consistencies(logits, unadapted)) {
        scores[name].push_back(100 * value.item<double>());
      }
    }
    FSL_RETURN_IF_ERROR(
        tick(std::lerp(encoding_share, 1, (i + 1.0) / evaluation.episodes)));
  }
  if (evaluation.refuse_collapse &&
      std::ranges::count(scores[kVaried], 1) == 0) {
    return absl::AbortedError(
        "collapsed: in every episode the model gives all queries one class. "
        "Lower the optimizer's rate, or train for longer.");
  }
  std::vector<EpisodeMetric> metrics = {
      {"accuracy", "percent", scores["accuracy"]}};
  for (const auto& [name, values] : scores) {
    if (name != "accuracy" && name != kVaried)
      metrics.push_back({name, "percent", values});
  }
  return metrics;
}

}  // namespace fsl
