#include "fsl/run/frozen.h"

#include <ATen/Version.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/stack.h>
#include <c10/core/GradMode.h>

#include <algorithm>
#include <list>
#include <numeric>

#include "fsl/base/hash.h"
#include "fsl/base/log.h"
#include "fsl/base/status.h"
#include "fsl/config/fields.h"
#include "fsl/run/jobs.h"
#include "fsl/tracking/identity.h"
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

struct Rows {
  int64_t first, count;
};

// [rows, d]. `file` has those of the first classes, and gets the others.
absl::StatusOr<at::Tensor> KeptFeatures(const Job& job,
                                        const Backbone& backbone,
                                        const Model& model,
                                        const Loader& loader, Rows rows,
                                        const std::filesystem::path& file,
                                        const Tick& tick) {
  Checkpoint state =
      LoadCheckpoint(file, at::Device(job.device)).value_or(Checkpoint());
  at::Tensor& features = state.model.weights["features"];
  if (!features.defined())
    features = model.weights.begin()->second.new_zeros(
        {rows.count, backbone.features()});
  const std::vector<PackClass>& classes = loader.classes();
  Bulletin bulletin;
  auto saved = std::chrono::steady_clock::now();
  while (state.step < std::ssize(classes)) {
    const PackClass& c = classes[state.step++];
    features.narrow(0, c.first - rows.first, c.count)
        .copy_(EmbedClass(backbone, model, loader, c));
    bulletin.Post(absl::StrCat("Embedded ", state.step, " of ", classes.size(),
                               " classes"));
    const absl::Status status = tick(0);
    const auto now = std::chrono::steady_clock::now();
    if (!status.ok() || state.step == std::ssize(classes) ||
        now - saved >= job.save_interval) {
      FSL_RETURN_IF_ERROR(SaveCheckpoint(state, file));
      saved = now;
    }
    FSL_RETURN_IF_ERROR(status);
  }
  return features;
}

}  // namespace

bool ReadsFrozenFeatures(const RunConfig& config) {
  return config.backbone().frozen() && !EntryOf(config.learner()).spatial;
}

absl::StatusOr<Loader> FrozenLoader(const Job& job, const Model& model,
                                    const std::vector<PackClass>& classes,
                                    const Tick& tick) {
  const RunConfig& config = job.config;
  Loader loader(job.pack, classes, config.input(), at::Device(job.device));
  if (!ReadsFrozenFeatures(config) || classes.empty()) return loader;
  const auto backbone = BackboneOf(config);
  const auto [lowest, highest] =
      std::ranges::minmax(classes, {}, &PackClass::first);
  const int64_t first = lowest.first,
                rows = highest.first + highest.count - first;
  if (4 * rows * backbone->features() > kCacheBytes) return loader;

  std::string key = absl::StrCat(
      WeightsHash(WithPrefix(model, "encoder.")), job.pack.info().fingerprint,
      Canonical(config.input()), Canonical(config.backbone()), job.device,
      at::get_cpu_capability(), kNumericsVersion);
  for (const PackClass& c : classes)
    absl::StrAppend(&key, " ", c.first, "+", c.count);
  // Never destroyed, since a GPU may be gone before it.
  static auto& kept = *new std::list<std::pair<std::string, at::Tensor>>;
  auto found =
      std::ranges::find(kept, key, [](const auto& each) { return each.first; });
  if (found == kept.end()) {
    FSL_ASSIGN_OR_RETURN(
        const at::Tensor features,
        KeptFeatures(job, *backbone, model, loader, {first, rows},
                     job.store.Features(Hasher().Add(key).Hex()), tick));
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
