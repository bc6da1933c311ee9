#include "fsl/cost/trial.h"

#include <ATen/ops/rand.h>
#include <c10/core/Allocator.h>
#include <c10/util/ThreadLocalDebugInfo.h>

#include <algorithm>
#include <chrono>
#include <memory>

#include "fsl/nn/backbone.h"
#include "fsl/plan/work.h"
#include "fsl/run/jobs.h"

namespace fsl {
namespace {

using Clock = std::chrono::steady_clock;

// Multiply-adds in the trial's forward pass, if that makes 4 to 64 images.
constexpr double kWork = 1e10;

// Hears of each tensor that is allocated or freed.
struct PeakMeter : c10::MemoryReportingInfoBase {
  void reportMemoryUsage(void* /*address*/, int64_t change,
                         size_t /*allocated*/, size_t /*reserved*/,
                         c10::Device /*device*/) override {
    peak = std::max(peak, held += change);
  }
  bool memoryProfilingEnabled() const override { return true; }

  int64_t held = 0;
  int64_t peak = 0;
};

}  // namespace

Trial TryBackbone(const RunConfig& config, const std::string& device) {
  const auto backbone = BackboneOf(config);
  Model model = Map(backbone->Init(RandomKey()), [&](const at::Tensor& t) {
    return t.to(at::Device(device));
  });
  model.weights = AsVariables(model.weights);
  const int64_t count =
      std::clamp<int64_t>(kWork / WorkPerImage(config), 4, 64);
  const int64_t size = config.input().size();
  const at::Tensor images =
      at::rand({1, count, size, size, 3}).to(at::Device(device));
  const auto pass = [&](const at::Tensor& input, const Weights& wanted) {
    const at::Tensor loss =
        backbone
            ->Forward(model, input, {.batch_statistics = true, .dropout = true})
            .features.square()
            .sum();
    Gradient(loss, wanted).begin()->second.sum().item();  // waits for the
                                                          // device
  };

  // This pass also warms up. It leaves out the weights' gradients, whose size
  // does not grow with the batch.
  const auto meter = std::make_shared<PeakMeter>();
  {
    const c10::DebugInfoGuard metering(c10::DebugInfoKind::PROFILER_STATE,
                                       meter);
    const Weights input = AsVariables({{"images", images}});
    pass(input.at("images"), input);
  }
  Trial trial{.bytes = static_cast<double>(meter->peak) / count};
  for (const auto& [name, weight] : model.weights)
    trial.weight_bytes += weight.nbytes();

  trial.seconds = INFINITY;
  for (int attempt = 0; attempt < 2; ++attempt) {
    const Clock::time_point start = Clock::now();
    pass(images, model.weights);
    trial.seconds = std::min(
        trial.seconds,
        std::chrono::duration<double>(Clock::now() - start).count() / count);
  }
  return trial;
}

}  // namespace fsl
