#include "fsl/kernels/trust.h"

#include <ATen/TensorOperators.h>

#include <cmath>
#include <map>
#include <mutex>
#include <utility>

#include "fsl/base/log.h"

namespace fsl {
namespace {

std::mutex mutex;
// By path and device.
std::map<std::pair<std::string, std::string>, bool> verdicts;

}  // namespace

bool Trusted(const std::string& path, at::Device device,
             const std::function<void()>& check) {
  {
    const std::scoped_lock lock(mutex);
    const auto found = verdicts.find({path, device.str()});
    if (found != verdicts.end()) return found->second;
  }
  return Passes(path, device, check);
}

bool Passes(const std::string& path, at::Device device,
            const std::function<void()>& check) {
  bool passed = true;
  try {
    check();
  } catch (const c10::OutOfMemoryError&) {
    throw;
  } catch (const c10::Error& error) {
    Warn(c10::str(path, " failed its check on ", device,
                  ", so the slower plain path runs: ", error.msg()));
    passed = false;
  }
  const std::scoped_lock lock(mutex);
  bool& verdict = verdicts.insert({{path, device.str()}, true}).first->second;
  verdict = verdict && passed;
  return verdict;
}

void CheckAgreement(const at::Tensor& fast, const at::Tensor& plain,
                    double tolerance) {
  TORCH_CHECK(fast.sizes() == plain.sizes(), "the shapes differ");
  const at::Tensor truth = plain.detach().to(at::kCPU, at::kDouble);
  const auto size = truth.abs().max().item<double>();
  const auto gap =
      (fast.detach().to(truth.options()) - truth).abs().max().item<double>();
  TORCH_CHECK(!std::isfinite(size) || gap <= tolerance * (1 + size),
              "the results differ by ", gap, " in ", size);
}

std::set<std::string> DistrustedPaths() {
  const std::scoped_lock lock(mutex);
  std::set<std::string> paths;
  for (const auto& [key, trusted] : verdicts) {
    if (!trusted) paths.insert(key.first);
  }
  return paths;
}

}  // namespace fsl
