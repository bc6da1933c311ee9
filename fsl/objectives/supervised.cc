// Pre-training: cross-entropy over all training classes, on shuffled epochs.

#include <algorithm>

#include "fsl/objectives/objective.h"
#include "fsl/objectives/objectives.h"

namespace fsl {
namespace {

class Supervised : public Objective {
 public:
  Supervised(std::shared_ptr<const Backbone> backbone, int64_t classes,
             int batch_size, AugmentConfig augment)
      : backbone_(std::move(backbone)),
        classes_(classes),
        batch_size_(batch_size),
        augment_(std::move(augment)) {}

  Model Init(RandomKey key) const override {
    Initializer aux(key, "aux.");
    aux.Affine("classifier", {classes_, backbone_->features()});
    return Merge(backbone_->Init(key), aux.model());
  }

  // One episode that has queries only.
  Batch Sample(const Loader& loader, RandomKey key,
               int64_t step) const override {
    const std::vector<PackClass>& classes = loader.classes();
    std::vector<int64_t> ends;
    ends.reserve(classes.size());
    int64_t total = 0;
    for (const PackClass& c : classes) ends.push_back(total += c.count);

    std::vector<int64_t> images, labels;
    for (int64_t i = step * batch_size_; i < (step + 1) * batch_size_; ++i) {
      const int64_t position =
          key.Fork("order").Fork(i / total).Permute(i % total, total);
      const int64_t label =
          std::ranges::upper_bound(ends, position) - ends.begin();
      images.push_back(classes[label].first + ends[label] - 1 - position);
      labels.push_back(label);
    }
    return {
        {.query = loader.Images(images, augment_, key.Fork(step)).unsqueeze(0),
         .query_labels = loader.Integers(labels),
         .ways = classes_}};
  }

  Loss Compute(const Model& model, const Batch& batch,
               const Context& context) const override {
    const Embedding e =
        backbone_->Forward(model, batch[0].query, context.OrdinaryPass());
    const at::Tensor logits =
        Layers(model, "aux.", {}).Linear("classifier", e.features);
    return {{{"cls", CrossEntropy(logits, batch[0].query_labels)}},
            e.statistics};
  }

 private:
  std::shared_ptr<const Backbone> backbone_;
  int64_t classes_;
  int64_t batch_size_;
  AugmentConfig augment_;
};

}  // namespace

std::shared_ptr<const Objective> MakeSupervised(
    std::shared_ptr<const Backbone> backbone, int64_t classes, int batch_size,
    const AugmentConfig& augment) {
  return std::make_shared<Supervised>(std::move(backbone), classes, batch_size,
                                      augment);
}

}  // namespace fsl
