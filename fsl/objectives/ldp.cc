// LDP-net (Zhou et al., 2023): ProtoNet, whose answer for a whole query must
// agree with a slowly following teacher's for small crops of it, and of another
// query of its class.

#include <ATen/ops/adaptive_avg_pool2d.h>

#include "fsl/objectives/objective.h"
#include "fsl/objectives/objectives.h"
#include "fsl/proto/objectives.pb.h"

namespace fsl {
namespace {

using at::Tensor;

constexpr char kTeacher[] = "aux.teacher.";

class Ldp : public Objective {
 public:
  explicit Ldp(const ObjectiveSpec& spec)
      : config_(spec.config.GetExtension(LdpConfig::ldp)),
        learner_(spec.learner),
        shape_(spec.shape) {}

  Model Init(RandomKey key) const override { return learner_->Init(key); }

  // The episode, and then one whose queries [V, Q, ...] are the crops.
  Batch Sample(const Loader& loader, RandomKey key,
               int64_t step) const override {
    key = key.Fork(step);
    const Draw draw = DrawEpisode(loader.classes(), shape_, key.Fork(0));
    return {
        loader.Tasks({&draw, 1}, config_.augment(), key.Fork("views")),
        {.query = loader.SupportViews({.support = draw.query}, config_.crops(),
                                      config_.crop(), key.Fork("crops"))}};
  }

  Loss Compute(const Model& model, const Batch& batch,
               const Context& context) const override {
    Loss loss;
    const Episode e =
        EncodeTogether(*learner_, model, {batch[0]}, context, loss)[0];
    // The teacher starts as the backbone, and is kept among the statistics.
    Model teacher = WithPrefix(model, "encoder.");
    for (auto& [name, weight] : teacher.weights) {
      weight = weight.detach();
      if (const auto old = model.statistics.find(kTeacher + name);
          old != model.statistics.end())
        weight = weight.lerp(old->second, config_.momentum());
      loss.statistics[kTeacher + name] = weight;
    }
    Tensor crops = batch[1].query.flatten(0, 1);
    if (const int side = config_.crop_size(); side > 0)
      crops = at::adaptive_avg_pool2d(crops.movedim(-1, 1), {side, side})
                  .movedim(1, -1);
    const Tensor local =
        learner_->Encode(teacher, crops.unsqueeze(0), context.Fork("teacher"))
            .values;

    const Tensor prototypes = ClassMeans(e.support, e.support_labels, e.ways);
    const Tensor whole = -SquaredDistances(e.query, prototypes);
    // Both are [1 or V, N, queries of a class, N].
    const Tensor p = whole.softmax(-1).unflatten(1, {e.ways, -1});
    const Tensor parts = -SquaredDistances(local, prototypes)
                              .view({-1, e.ways, p.size(2), e.ways});
    const auto any_query = [&](int draw) {
      return static_cast<int64_t>(context.key.Fork("pair").Uniform(draw) *
                                  p.size(2));
    };
    loss.terms = {
        {"cls", CrossEntropy(whole, e.query_labels)},
        {"self_image", SoftCrossEntropy(parts, p), config_.self_image_weight()},
        {"cross_image",
         SoftCrossEntropy(parts.select(2, any_query(1)),
                          p.select(2, any_query(0))),
         config_.cross_image_weight()}};
    return loss;
  }

 private:
  LdpConfig config_;
  std::shared_ptr<const Learner> learner_;
  EpisodeConfig shape_;
};

const RegisteredObjective kLdp({
    .kind = "LDP",
    .about =
        "Whole queries agree with a teacher's local crops (Zhou et al., 2023)",
    .make = Make<Ldp>,
    .demand =
        [](const ObjectiveConfig& config, const EpisodeConfig& shape) {
          const LdpConfig& own = config.GetExtension(LdpConfig::ldp);
          return StepDemand{.episode = shape,
                            .passes = 1 + own.crops() / 6.0,
                            .crop_size = own.crop_size()};
        },
    .needs_backbone = true,
    .ignores_learner = true,
});

}  // namespace
}  // namespace fsl
