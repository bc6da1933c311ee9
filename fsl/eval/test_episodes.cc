#include "fsl/eval/test_episodes.h"

#include <set>

#include "fsl/config/fields.h"

namespace fsl {

TestEpisodes::TestEpisodes(const Learner& learner, const Model& model,
                           const Loader& loader, const Evaluation& evaluation)
    : learner_(learner),
      model_(model),
      loader_(loader),
      evaluation_(evaluation),
      plain_supports_(evaluation.views == 1 &&
                      Canonical(evaluation.augment).empty()),
      cache_(learner, model, loader) {}

absl::Status TestEpisodes::Prepare(const Tick& tick) {
  std::set<int64_t> images;
  for (int i = 0; i < evaluation_.episodes; ++i) {
    const Draw draw = At(i);
    images.insert(draw.query.begin(), draw.query.end());
    if (plain_supports_)
      images.insert(draw.support.begin(), draw.support.end());
  }
  return cache_.Fill(images, evaluation_.cache_bytes, tick);
}

Draw TestEpisodes::At(int i) const {
  return DrawEpisode(loader_.classes(), evaluation_.shape,
                     evaluation_.key.Fork(i));
}

Classifier TestEpisodes::Fit(int i) const {
  const Draw draw = At(i);
  const RandomKey key = evaluation_.key.Fork(i);
  const Context context{.key = key.Fork("learner"), .step = evaluation_.step};
  Support support{.labels = loader_.Labels(draw.ways, std::ssize(draw.support)),
                  .ways = draw.ways};
  if (plain_supports_) {
    support.encoded = cache_.Get(draw.support);
  } else {
    const at::Tensor views = loader_.SupportViews(
        draw, evaluation_.views, evaluation_.augment, key.Fork("views"));
    support.encoded = learner_.Encode(model_, views, context).values;
  }
  return learner_.Fit(model_, support, context);
}

}  // namespace fsl
