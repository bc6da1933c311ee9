#include "fsl/data/loader.h"

#include <ATen/ops/empty.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <utility>

#include "fsl/config/fields.h"
#include "fsl/data/render.h"
#include "fsl/kernels/gpu.h"
#include "fsl/kernels/trust.h"

namespace fsl {
namespace {

// Loaders of one pack share its copy on the GPU, which may take a quarter of
// the free memory.
std::shared_ptr<const DeviceRenderer> SharedRenderer(const Pack& pack,
                                                     at::Device device) {
  static std::mutex mutex;
  static std::map<std::pair<const void*, int>,
                  std::weak_ptr<const DeviceRenderer>>
      all;
  const std::scoped_lock lock(mutex);
  auto& held = all[{&pack.info(), device.index()}];
  if (auto renderer = held.lock()) return renderer;
  auto renderer =
      std::make_shared<DeviceRenderer>(pack, device, FreeGpuBytes(device) / 4);
  held = renderer;
  return renderer;
}

void Append(const std::vector<int64_t>& from, std::vector<int64_t>& to) {
  to.insert(to.end(), from.begin(), from.end());
}

}  // namespace

Loader::Loader(const Pack& pack, Split split, InputConfig input,
               at::Device device)
    : Loader(pack, pack.Classes(split), std::move(input), device) {}

Loader::Loader(Pack pack, std::vector<PackClass> classes, InputConfig input,
               at::Device device)
    : pack_(std::move(pack)),
      classes_(std::move(classes)),
      input_(std::move(input)),
      device_(device) {
  if (input_.size() == 0) input_.set_size(pack_.info().size);
  if (device.is_cpu()) return;
  renderer_ = SharedRenderer(pack_, device);
  if (!Trusted("augmentation", device, [&] { renderer_->Check(input_); }))
    renderer_.reset();
}

Loader Loader::Holding(at::Tensor features, int64_t first) const {
  Loader holding = *this;
  holding.features_ = std::move(features);
  holding.first_feature_ = first;
  return holding;
}

at::Tensor Loader::Images(std::span<const int64_t> images,
                          const AugmentConfig& augment, RandomKey key) const {
  if (features_.defined() && Canonical(augment).empty())
    return features_.index_select(0, Integers(images).sub(first_feature_));
  std::vector<View> views(images.size());
  for (size_t i = 0; i < views.size(); ++i) {
    views[i] = DrawView(augment, pack_.info().size, key.Fork(i));
    if (augment.blur_for_size() > 0)
      views[i].blur_sigma *= 1.0 * input_.size() / augment.blur_for_size();
  }
  return renderer_ ? renderer_->Render(input_, images, views)
                   : RenderOnHost(pack_, input_, images, views).to(device_);
}

at::Tensor Loader::Pixels(std::span<const int64_t> images) const {
  const Scaling s = ScalingOf(input_);
  at::Tensor pixels = Images(images).cpu();
  for (int c = 0; c < 3; ++c)
    pixels.select(-1, c).sub_(s.offset[c]).div_(s.gain[c]);
  return s.bgr ? pixels.flip(-1) : pixels;
}

at::Tensor Loader::Integers(std::span<const int64_t> values) const {
  const at::Tensor tensor = at::empty({std::ssize(values)}, at::kLong);
  std::ranges::copy(values, tensor.data_ptr<int64_t>());
  return tensor.to(device_);
}

at::Tensor Loader::Labels(int64_t ways, int64_t count) const {
  std::vector<int64_t> labels(count);
  for (int64_t i = 0; i < count; ++i) labels[i] = i * ways / count;
  return Integers(labels);
}

Episode Loader::Tasks(std::span<const Draw> draws, const AugmentConfig& augment,
                      RandomKey key) const {
  std::vector<int64_t> support, query, classes;
  for (const Draw& draw : draws) {
    Append(draw.support, support);
    Append(draw.query, query);
    Append(draw.classes, classes);
  }
  const Draw& first = draws.front();
  const int64_t tasks = std::ssize(draws);
  return {
      Images(support, augment, key.Fork("support")).unflatten(0, {tasks, -1}),
      Labels(first.ways, std::ssize(first.support)),
      Images(query, augment, key.Fork("query")).unflatten(0, {tasks, -1}),
      Labels(first.ways, std::ssize(first.query)),
      first.ways,
      Integers(classes).view({tasks, -1})};
}

at::Tensor Loader::SupportViews(const Draw& draw, int views,
                                const AugmentConfig& augment,
                                RandomKey key) const {
  std::vector<int64_t> copies;
  for (int view = 0; view < views; ++view) Append(draw.support, copies);
  return Images(copies, augment, key).unflatten(0, {views, -1});
}

}  // namespace fsl
