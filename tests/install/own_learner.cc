// Trains and tests a learner that fsl does not have, and prints its accuracy
// before and after.

#include <iostream>
#include <memory>

#include "fsl/backbones/backbones.h"
#include "fsl/base/status.h"
#include "fsl/config/text.h"
#include "fsl/eval/evaluate.h"
#include "fsl/objectives/objectives.h"
#include "fsl/packs/catalog.h"
#include "fsl/runner/demands.h"
#include "fsl/runner/machine.h"
#include "fsl/tracking/statistics.h"
#include "fsl/train/trainer.h"

namespace fsl {
namespace {

// The cosine to each class's mean, times a learned scale.
class CosineNet : public Learner {
 public:
  using Learner::Learner;

  Classifier Fit(const Model& model, const Support& support,
                 const Context& /*context*/) const override {
    const at::Tensor means =  // [T, N, d]
        UnitLength(ClassMeans(support.encoded, support.labels, support.ways));
    return {[means, scale = model.weights.at("head.scale")](
                const at::Tensor& queries) {
      const at::Tensor scores = UnitLength(queries).matmul(means.mT());
      return Prediction{scale * scores, scores, queries};
    }};
  }

 private:
  void Declare(Initializer& head) const override {
    head.Constant("scale", {1}, 10);
  }
};

constexpr char kConfig[] = R"(
  dataset: "demo"
  input { size: 32 }
  episode { ways: 5 shots: 1 queries: 15 }
  backbone { conv4 { width: 32 } }
  train { steps: 200 optimizer { kind: ADAM rate: 0.003 } }
  eval { episodes: 200 }
)";

absl::Status Run() {
  RunConfig config;
  FSL_RETURN_IF_ERROR(ParseText(kConfig, "kConfig", config));
  FSL_RETURN_IF_ERROR(SetUpMachine("cpu", 0).status());
  FSL_ASSIGN_OR_RETURN(const Pack pack, OpenDataset("packs", config.dataset()));
  const Loader train(pack, Split::kTrain, config.input(), at::kCPU);
  const Loader test(pack, Split::kTest, config.input(), at::kCPU);

  const auto learner = std::make_shared<CosineNet>(
      MakeBackbone(config.backbone(), config.input().size()));
  const auto objective =
      MakeObjective({config.objective(), learner, TrainingShape(config)});
  const Checkpoint start{objective->Init(RandomKey())};
  Observer quiet;
  FSL_ASSIGN_OR_RETURN(const Checkpoint trained,
                       Train({*objective, train, config.train().optimizer(),
                              RandomKey(), config.train().steps()},
                             start, quiet));

  for (const Checkpoint* tested : {&start, &trained}) {
    FSL_ASSIGN_OR_RETURN(
        const auto metrics,
        Evaluate(*learner, tested->model, test,
                 {config.episode(), config.eval().episodes(), TestKey(config)},
                 [&](double done) { return quiet.Advance(done); }));
    std::cout << MeanWithInterval(metrics[0].values).mean << '\n';
  }
  return absl::OkStatus();
}

}  // namespace
}  // namespace fsl

int main() {
  const absl::Status status = fsl::Run();
  if (!status.ok()) std::cerr << status.message() << '\n';
  return fsl::ExitStatus(status);
}
