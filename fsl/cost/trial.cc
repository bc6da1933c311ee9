#include "fsl/cost/trial.h"

#include <ATen/ops/rand.h>
#include <c10/core/Allocator.h>
#include <c10/core/GradMode.h>
#include <c10/util/ThreadLocalDebugInfo.h>

#include <algorithm>
#include <memory>

#include "fsl/cost/laps.h"
#include "fsl/nn/backbone.h"
#include "fsl/plan/work.h"
#include "fsl/run/jobs.h"

namespace fsl {
namespace {

// Multiply-adds in the trial's forward pass, if that makes 4 to 64 images.
constexpr double kWork = 3e10;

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
  Model model = On(at::Device(device), backbone->Init(RandomKey()));
  model.weights = AsVariables(model.weights);
  const int64_t count =
      std::clamp<int64_t>(kWork / WorkPerImage(config), 4, 64);
  const int64_t size = config.input().size();
  const at::Tensor images =
      at::rand({1, count, size, size, 3}).to(at::Device(device));
  const auto pass = [&](const Weights& wanted) {
    const at::Tensor loss =
        backbone
            ->Forward(model, images,
                      {.batch_statistics = true, .dropout = true})
            .features.square()
            .sum();
    // Reading a number waits for the device.
    Gradient(loss, wanted).begin()->second.sum().item();
  };
  const auto each_image = [&](const auto& work) {
    Laps laps(0.2, device);
    laps.Repeat([&] {
          work();
          return absl::OkStatus();
        })
        .IgnoreError();
    return laps.Median() / count;
  };

  Trial trial;
  // The matrices' gradients do not grow with the batch, so they are left out.
  Weights vectors;
  for (const auto& [name, weight] : model.weights) {
    trial.weight_bytes += weight.nbytes();
    if (weight.dim() == 2) vectors[name] = weight;
  }
  trial.seconds = each_image([&] { pass(model.weights); });
  const auto meter = std::make_shared<PeakMeter>();
  {
    const c10::DebugInfoGuard metering(c10::DebugInfoKind::PROFILER_STATE,
                                       meter);
    pass(vectors);
  }
  // A step holds its images, their joined copy, and the next step's.
  trial.bytes = (meter->peak + 3.0 * images.nbytes()) / count;
  const c10::NoGradGuard no_gradients;
  trial.forward_seconds = each_image(
      [&] { backbone->Forward(model, images, {}).features.sum().item(); });
  return trial;
}

}  // namespace fsl
