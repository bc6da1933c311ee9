// Meta-Learning across Meta-Tasks, Algorithm 1: distillation between two
// episodes of the same classes, and domain adaptation from a third.

#include <ATen/ops/cat.h>

#include "fsl/objectives/mda.h"
#include "fsl/objectives/mkd.h"
#include "fsl/objectives/objective.h"
#include "fsl/objectives/objectives.h"
#include "fsl/proto/objectives.pb.h"

namespace fsl {
namespace {

using at::Tensor;

class Mlmt : public Objective {
 public:
  explicit Mlmt(const ObjectiveSpec& spec)
      : config_(spec.config.GetExtension(MlmtConfig::mlmt)),
        learner_(spec.learner),
        shape_(spec.shape) {}

  Model Init(RandomKey key) const override {
    return Merge(learner_->Init(key),
                 InitAdversary(config_.mda(), learner_->features(),
                               2 * shape_.ways(), key));
  }

  // The source, then the two targets.
  Batch Sample(const Loader& loader, RandomKey key,
               int64_t step) const override {
    Batch batch;
    for (const Draw& draw :
         DrawMlmtEpisodes(loader.classes(), shape_, key.Fork(step).Fork(0))) {
      batch.push_back(loader.Tasks({&draw, 1}));
    }
    return batch;
  }

  // L_total (eq. 15).
  Loss Compute(const Model& model, const Batch& batch,
               const Context& context) const override {
    Loss loss;
    const Batch e = EncodeTogether(*learner_, model, batch, context, loss);
    std::vector<Classifier> f;
    for (const char* name : {"cls_source", "cls_target1", "cls_target2"}) {
      const Episode& own = e[f.size()];
      f.push_back(learner_->Fit(model, SupportOf(own), context.Fork(name)));
      const Prediction prediction = f.back().predict(own.query);
      loss.Observe(prediction.statistics);
      loss.terms.push_back({name, f.back().loss(prediction, own.query_labels)});
    }

    // The target that does better on both targets' queries teaches (lines
    // 4-10).
    std::vector<Tensor> queries = {e[1].query, e[2].query};
    if (config_.mkd().external_queries()) queries.push_back(e[0].query);
    const Tensor all = at::cat(queries, 1);
    const Prediction first = f[1].predict(all), second = f[2].predict(all);
    const Tensor labels = at::cat({e[1].query_labels, e[2].query_labels});
    const auto accuracy = [&](const Prediction& p) {
      return Accuracy(p.logits.narrow(1, 0, labels.size(0)), labels)
          .item<double>();
    };
    const bool first_teaches = accuracy(first) > accuracy(second);

    const Tensor mda =
        MdaLoss(config_.mda(), model,
                {e[0], f[0], e[first_teaches ? 1 : 2].query}, context, loss);
    const Tensor mkd = first_teaches ? MkdLoss(config_.mkd(), first, second)
                                     : MkdLoss(config_.mkd(), second, first);
    loss.terms.push_back({"mda", mda, config_.mda().weight()});
    loss.terms.push_back({"mkd", mkd, config_.mkd().weight()});
    return loss;
  }

 private:
  MlmtConfig config_;
  std::shared_ptr<const Learner> learner_;
  EpisodeConfig shape_;
};

const RegisteredObjective kMlmt({
    .kind = "MLMT",
    .about = "Meta-Learning across Meta-Tasks: adaptation and distillation",
    .make = Make<Mlmt>,
    .demand =
        [](const ObjectiveConfig&, const EpisodeConfig& shape) {
          return StepDemand{MlmtSized(shape), 1, kMlmtStep};
        },
    .check =
        [](const ObjectiveConfig&, const LearnerConfig& learner) {
          if (!learner.transductive()) return absl::OkStatus();
          return absl::InvalidArgumentError(
              "MLMT scores several episodes' queries together, which would "
              "change the answers of a transductive learner such as " +
              learner.kind() + ". Use an inductive one.");
        },
    .resolve =
        [](ObjectiveConfig& config) {
          MdaConfig& mda =
              *config.MutableExtension(MlmtConfig::mlmt)->mutable_mda();
          mda.set_reversal(ReversalCeiling(mda));
        },
});

}  // namespace
}  // namespace fsl
