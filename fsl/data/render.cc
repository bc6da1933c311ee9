#include "fsl/data/render.h"

#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "fsl/config/normalization.h"
#include "fsl/kernels/dispatch.h"
#include "fsl/kernels/trust.h"

namespace fsl {
namespace {

at::Tensor Send(const void* bytes, int64_t count, at::Device device) {
  return at::from_blob(const_cast<void*>(bytes), {count}, at::kByte).to(device);
}

ViewPlan Plan(int64_t image, const View& view, int stored,
              const InputConfig& input) {
  const auto [outer, margin] =
      view.crop ? Centring{input.size(), 0} : CentringOf(input);
  ViewPlan plan{.image = image,
                .box = view.crop.value_or(Box{0, 0, stored, stored}),
                .outer = outer,
                .margin = margin,
                .shift_down = view.shift_down,
                .shift_right = view.shift_right,
                .jitters = static_cast<int>(view.jitter.size()),
                .grey = view.grey,
                .flip = view.flip,
                .blur_sigma = view.blur_sigma};
  std::ranges::copy(view.jitter, plan.jitter);
  return plan;
}

}  // namespace

Scaling ScalingOf(const InputConfig& input) {
  const auto [mean, deviation] = NormalizationOf(input);
  Scaling scaling{.bgr = input.bgr()};
  for (int c = 0; c < 3; ++c) {
    scaling.gain[c] = 1 / deviation[c];
    scaling.offset[c] = -mean[c] / deviation[c];
  }
  return scaling;
}

at::Tensor RenderOnHost(const Pack& pack, const InputConfig& input,
                        std::span<const int64_t> images,
                        std::span<const View> views) {
  const Scaling s = ScalingOf(input);
  at::Tensor batch = at::empty(
      {std::ssize(images), input.size(), input.size(), 3}, at::kFloat);
  float* out = batch.data_ptr<float>();
  for (size_t i = 0; i < images.size(); ++i) {
    Image<float> image(pack.info().size, pack.info().size);
    const std::span<const uint8_t> bytes = pack.Pixels(images[i]);
#pragma omp simd
    for (size_t j = 0; j < bytes.size(); ++j)
      image.values[j] = bytes[j] / 255.0F;
    image = ApplyView(views[i], input, std::move(image));
    for (size_t j = 0; j < image.values.size(); j += 3) {
      if (s.bgr) std::swap(image.values[j], image.values[j + 2]);
      for (int c = 0; c < 3; ++c)
        *out++ = image.values[j + c] * s.gain[c] + s.offset[c];
    }
  }
  return batch;
}

DeviceRenderer::DeviceRenderer(Pack pack, at::Device device, int64_t budget)
    : pack_(std::move(pack)), device_(device) {
  const int64_t bytes = pack_.images() * ImageBytes(pack_.info().size);
  if (bytes <= budget) resident_ = Send(pack_.Pixels(0).data(), bytes, device);
}

at::Tensor DeviceRenderer::Render(const InputConfig& input,
                                  std::span<const int64_t> images,
                                  std::span<const View> views) const {
  const int stored = pack_.info().size;
  const int64_t count = std::ssize(images);
  std::vector<ViewPlan> plans(count);
  std::vector<uint8_t> gathered;
  for (int64_t i = 0; i < count; ++i) {
    plans[i] =
        Plan(resident_.defined() ? images[i] : i, views[i], stored, input);
    if (resident_.defined()) continue;
    const std::span<const uint8_t> bytes = pack_.Pixels(images[i]);
    gathered.insert(gathered.end(), bytes.begin(), bytes.end());
  }
  const at::Tensor pixels =
      resident_.defined()
          ? resident_
          : Send(gathered.data(), std::ssize(gathered), device_);
  const at::Tensor sent = Send(plans.data(), count * sizeof(ViewPlan), device_);
  at::Tensor out =
      pixels.new_empty({count, input.size(), input.size(), 3}, at::kFloat);
  const at::Tensor scratch = out.new_empty(out.sizes());
  OnDevice(device_, [&](auto where) {
    RenderViews(where, {count, stored, input.size(), Data<uint8_t>(pixels),
                        Data<ViewPlan>(sent), ScalingOf(input),
                        Data<float>(out), Data<float>(scratch)});
  });
  return out;
}

void DeviceRenderer::Check(const InputConfig& input) const {
  const int half = (pack_.info().size + 1) / 2;
  const std::vector<View> views = {
      {},
      {.shift_down = 1, .shift_right = -2, .grey = true},
      {.crop = Box{half / 2, 0, half, half},
       .jitter = {{Jitter::kHue, 0.1},
                  {Jitter::kBrightness, 1.2},
                  {Jitter::kContrast, 0.7},
                  {Jitter::kSaturation, 1.5}},
       .blur_sigma = 1,
       .flip = true}};
  const std::vector<int64_t> images = {0, pack_.images() / 2,
                                       pack_.images() - 1};
  CheckAgreement(Render(input, images, views),
                 RenderOnHost(pack_, input, images, views), 1e-4);
}

}  // namespace fsl
