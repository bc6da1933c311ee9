#include "fsl/run/frozen.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/stack.h>
#include <c10/core/GradMode.h>

#include <algorithm>
#include <list>
#include <numeric>

#include "fsl/base/status.h"
#include "fsl/config/fields.h"
#include "fsl/run/jobs.h"
#include "fsl/weights/checkpoint.h"

namespace fsl {
namespace {

// A training, a validation and a test split.
constexpr size_t kKeptSplits = 3;

// [count, d]
at::Tensor EmbedClass(const Backbone& backbone, const Model& model,
                      const Loader& loader, const PackClass& c) {
  constexpr int64_t kBatch = 64;
  const c10::NoGradGuard no_gradients;
  std::vector<at::Tensor> parts;
  for (int64_t done = 0; done < c.count; done += kBatch) {
    std::vector<int64_t> images(std::min(kBatch, c.count - done));
    std::iota(images.begin(), images.end(), c.first + done);
    parts.push_back(
        backbone.Forward(model, loader.Images(images).unsqueeze(0), {})
            .features[0]);
  }
  return at::cat(parts);
}

}  // namespace

bool ReadsFrozenFeatures(const RunConfig& config) {
  return config.backbone().frozen() && !EntryOf(config.learner()).spatial;
}

absl::StatusOr<Loader> FrozenLoader(const Job& job, const Model& model,
                                    const std::vector<PackClass>& classes,
                                    const Tick& tick) {
  const RunConfig& config = job.config;
  const Loader loader(job.pack, classes, config.input(),
                      at::Device(job.device));
  if (!ReadsFrozenFeatures(config) || classes.empty()) return loader;
  const auto backbone = BackboneOf(config);
  const auto [lowest, highest] =
      std::ranges::minmax(classes, {}, &PackClass::first);
  const int64_t first = lowest.first,
                rows = highest.first + highest.count - first;
  if (4 * rows * backbone->features() > kCacheBytes) return loader;

  std::string key = absl::StrCat(
      WeightsHash(WithPrefix(model, "encoder.")), job.pack.info().fingerprint,
      Canonical(config.input()), Canonical(config.backbone()), job.device);
  for (const PackClass& c : classes)
    absl::StrAppend(&key, " ", c.first, "+", c.count);
  // Never destroyed, since a GPU may be gone before it.
  static auto& kept = *new std::list<std::pair<std::string, at::Tensor>>;
  auto found =
      std::ranges::find(kept, key, [](const auto& each) { return each.first; });
  if (found == kept.end()) {
    at::Tensor features =
        model.weights.begin()->second.new_zeros({rows, backbone->features()});
    for (const PackClass& c : classes) {
      features.narrow(0, c.first - first, c.count)
          .copy_(EmbedClass(*backbone, model, loader, c));
      FSL_RETURN_IF_ERROR(tick(0));
    }
    if (kept.size() == kKeptSplits) kept.pop_front();
    found = kept.emplace(kept.end(), key, features);
  }
  kept.splice(kept.end(), kept, found);
  return loader.Holding(found->second, first);
}

absl::StatusOr<at::Tensor> MeanFeatures(const Backbone& backbone,
                                        const Model& model,
                                        const Loader& loader,
                                        const Tick& tick) {
  std::vector<at::Tensor> means;
  for (const PackClass& c : loader.classes()) {
    means.push_back(EmbedClass(backbone, model, loader, c).mean(0));
    FSL_RETURN_IF_ERROR(tick(0));
  }
  return at::stack(means).unsqueeze(0);
}

}  // namespace fsl
