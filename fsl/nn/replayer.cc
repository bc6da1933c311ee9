#include "fsl/nn/replayer.h"

#include <c10/core/GradMode.h>

#include <mutex>

#include "fsl/base/log.h"
#include "fsl/kernels/gpu.h"
#include "fsl/kernels/trust.h"

namespace fsl {
namespace {

using at::Tensor;

constexpr char kFastPath[] = "graph replay";
// The second shows a value that was captured and should not have been.
constexpr int kChecks = 2;

Bundle Cloned(Bundle bundle) {
  for (Weights& weights : bundle) {
    for (auto& [name, tensor] : weights) {
      tensor = tensor.clone(at::MemoryFormat::Contiguous);
    }
  }
  return bundle;
}

template <typename Visit>
void ForEachPair(const Bundle& a, const Bundle& b, const Visit& visit) {
  for (size_t i = 0; i < a.size(); ++i) {
    for (const auto& [name, tensor] : a[i])
      visit(tensor, Lookup(b.at(i), name));
  }
}

std::string Shapes(const Bundle& bundle) {
  std::string shapes;
  for (const Weights& weights : bundle) {
    for (const auto& [name, t] : weights) {
      shapes += c10::str(name, t.sizes(), t.scalar_type(), t.device());
    }
    shapes += ';';
  }
  return shapes;
}

}  // namespace

Bundle Replayer::Run(const std::string& label, const Function& f,
                     const Bundle& inputs) {
  const c10::NoGradGuard no_gradients;
  const at::Device device = inputs.at(0).begin()->second.device();
  if ((device.is_cpu() && !imitated_on_cpu) || short_of_memory_ ||
      !Trusted(kFastPath, device)) {
    return f(inputs);
  }
  try {
    return Replay(label, f, inputs);
  } catch (const c10::OutOfMemoryError&) {
    // A graph keeps memory of its own, so the plain path may still fit.
    recordings_.clear();
    short_of_memory_ = true;
  }
  static std::once_flag said;
  std::call_once(
      said, Warn,
      "A CUDA graph does not fit in memory, so the slower plain path runs.");
  return f(inputs);
}

Bundle Replayer::Replay(const std::string& label, const Function& f,
                        const Bundle& inputs) {
  const at::Device device = inputs.at(0).begin()->second.device();
  Recording& r = recordings_[label + Shapes(inputs)];
  if (r.inputs.empty()) r.inputs = Cloned(inputs);
  ForEachPair(r.inputs, inputs,
              [](const Tensor& to, const Tensor& from) { to.copy_(from); });
  if (r.checks == kChecks) {
    r.replay();
    return Cloned(r.outputs);
  }

  Bundle plain = Cloned(f(r.inputs));
  const bool passed = Passes(kFastPath, device, [&] {
    if (!r.replay) {
      const std::function<void()> work = [f, &r] { r.outputs = f(r.inputs); };
      r.replay = device.is_cpu() ? work : CaptureGraph(device, work);
    }
    r.replay();
    ForEachPair(r.outputs, plain, [](const Tensor& fast, const Tensor& truth) {
      CheckAgreement(fast, truth, 1e-4);
    });
    ++r.checks;
  });
  if (!passed) recordings_.clear();
  return plain;
}

}  // namespace fsl
