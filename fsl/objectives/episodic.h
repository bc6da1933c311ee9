// Plain episodic training: the learner's own loss on independent episodes.

#ifndef FSL_OBJECTIVES_EPISODIC_H_
#define FSL_OBJECTIVES_EPISODIC_H_

#include "fsl/objectives/objective.h"
#include "fsl/objectives/objectives.h"
#include "fsl/proto/objectives.pb.h"

namespace fsl {

StepDemand EpisodicDemand(const ObjectiveConfig& all,
                          const EpisodeConfig& shape);

class Episodic : public Objective {
 public:
  explicit Episodic(const ObjectiveSpec& spec)
      : config_(spec.config.GetExtension(EpisodicConfig::episodic)),
        learner_(spec.learner),
        shape_(EpisodicDemand(spec.config, spec.shape).episode) {}

  Model Init(RandomKey key) const override { return learner_->Init(key); }
  Batch Sample(const Loader& loader, RandomKey key,
               int64_t step) const override;
  Loss Compute(const Model& model, const Batch& batch,
               const Context& context) const override;

 protected:
  const Learner& learner() const { return *learner_; }
  // Adds the learner's loss on `episode` to `loss`, and gives the logits.
  at::Tensor Solve(const Model& model, const Episode& episode,
                   const Context& context, const std::string& term,
                   Loss& loss) const;

 private:
  EpisodicConfig config_;
  std::shared_ptr<const Learner> learner_;
  EpisodeConfig shape_;
};

}  // namespace fsl

#endif  // FSL_OBJECTIVES_EPISODIC_H_
