// If the images' patches have the mean m and the covariance S, a filter w gives
// maps of mean w'm and variance w'Sw. So batch norm is known before the
// convolution, and folds into its filters.

#include "fsl/kernels/first_block.h"

#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <torch/csrc/autograd/autograd.h>
#include <torch/csrc/autograd/custom_function.h>

#include "fsl/kernels/conv3x3.h"
#include "fsl/kernels/dispatch.h"
#include "fsl/kernels/panels.h"
#include "fsl/kernels/rgb_passes.h"
#include "fsl/kernels/trust.h"

namespace fsl {
namespace {

using at::Tensor;
using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

Conv3x3 RgbShape(const Tensor& images, int64_t channels) {
  const int64_t groups = images.size(1) / 3;
  return {images.size(0),   images.size(2), images.size(3), groups, 3,
          channels / groups};
}

template <typename Body>
void WithNarrowType(const Tensor& images, const Body& body) {
  images.scalar_type() == at::kFloat ? body(float{}) : body(Bfloat16{});
}

// The mean of patch x patch: [G, kPatchSize, kPatchSize].
Tensor PatchMoments(const Tensor& images, bool portable) {
  const Conv3x3 n = RgbShape(images, 0);
  const int64_t parts = portable ? RgbParts(n.images * n.height) : n.images;
  const Tensor sums =
      images.new_empty({parts, n.groups, kPatchSize, kPatchSize}, at::kDouble);
  WithNarrowType(images, [&]<typename T>(T /*type*/) {
    const T* x = Data<T>(images);
    if (!portable) return RgbPatchProducts(n, x, Data<double>(sums));
    OnDevice(images.device(), [&](auto where) {
      RgbPatchProducts(where, n, x, Data<double>(sums));
    });
  });
  return sums.sum(0) / (n.images * n.height * n.width);
}

// The linear map from filters to pooled maps, its transpose, and the first call
// of that map, which chooses the winners.
enum class Way : uint8_t { kForth, kBack, kChoosing };

// What that map depends on.
struct Windows {
  Tensor Forth(const Tensor& filters, bool chooses) const {
    const Conv3x3 n = RgbShape(images, winners.size(1));
    Tensor maps = EmptyMaps(images, winners.sizes());
    WithNarrowType(images, [&]<typename T>(T /*type*/) {
      const T* x = Data<T>(images);
      const float* w = Data<float>(filters);
      auto* won = Data<uint8_t>(winners);
      if (portable) {
        return OnDevice(images.device(), [&](auto where) {
          PooledRgb(where, n, x, w, chooses, won, Data<T>(maps));
        });
      }
      if (chooses) return PooledRgbOutput(n, x, w, Data<T>(maps), won);
      PooledRgbAtWinners(n, x, w, won, Data<T>(maps));
    });
    return maps;
  }

  Tensor Back(const Tensor& maps) const {
    const Conv3x3 n = RgbShape(images, winners.size(1));
    const int64_t parts =
        portable ? RgbParts(n.images * winners.size(2)) : n.images;
    const Tensor sums =
        images.new_empty({parts, n.groups, kPatchSize, n.out}, at::kFloat);
    WithNarrowType(images, [&]<typename T>(T /*type*/) {
      const T *x = Data<T>(images), *dy = Data<T>(maps);
      const auto* won = Data<uint8_t>(winners);
      if (!portable) return PooledRgbGradient(n, x, dy, won, Data<float>(sums));
      OnDevice(images.device(), [&](auto where) {
        PooledRgbGradient(where, n, x, dy, won, Data<float>(sums));
      });
    });
    return sums.sum(0);
  }

  Tensor images, winners;
  bool portable;
};

// NOLINTBEGIN(readability-identifier-naming): LibTorch's names.
struct Pooled : torch::autograd::Function<Pooled> {
  static Tensor forward(AutogradContext* context, const Tensor& from,
                        const Windows& windows, Way way) {
    context->save_for_backward({windows.images, windows.winners});
    context->saved_data["portable"] = windows.portable;
    context->saved_data["back"] = way == Way::kBack;
    return way == Way::kBack
               ? windows.Back(ChannelsLast(from))
               : windows.Forth(from.contiguous(), way == Way::kChoosing);
  }

  static variable_list backward(AutogradContext* context,
                                const variable_list& gradients) {
    const variable_list saved = context->get_saved_variables();
    const Windows windows{saved[0], saved[1],
                          context->saved_data["portable"].toBool()};
    const bool back = context->saved_data["back"].toBool();
    return {apply(gradients[0], windows, back ? Way::kForth : Way::kBack),
            Tensor(), Tensor()};
  }
};
// NOLINTEND(readability-identifier-naming)

// The maps and the filters' gradient, on a device and by the CPU's own kernels.
void CheckPortable(const Tensor& like) {
  const auto probe = [&](at::Device device) {
    const c10::AutoGradMode recording(true);
    const Tensor wave =
        at::arange(3 * 6 * 7 * 9, at::kDouble).square().sin().to(at::kFloat);
    const Tensor x = wave.view({3, 6, 7, 9}).to(device, like.scalar_type());
    const Tensor w =
        wave.narrow(0, 9, 32 * kTaps).view({32, 3, 3, 3}).to(device);
    const Tensor scale = wave.narrow(0, 1, 32).to(device);
    w.requires_grad_();
    const Tensor maps = FirstBlock(x, w, scale, scale, {.images = 2}).maps;
    return std::pair(maps,
                     torch::autograd::grad({maps.square().sum()}, {w})[0]);
  };
  const auto fast = probe(like.device()), plain = probe(at::kCPU);
  const double tolerance = like.scalar_type() == at::kFloat ? 1e-3 : 0.1;
  CheckAgreement(fast.first, plain.first, tolerance);
  CheckAgreement(fast.second, plain.second, tolerance);
}

}  // namespace

bool FitsFirstBlock(const Tensor& images, const Tensor& weight) {
  return !images.requires_grad() && weight.scalar_type() == at::kFloat &&
         weight.size(1) == 3 && weight.size(2) == 3 &&
         std::min(images.size(2), images.size(3)) > 1 &&
         RgbShape(images, weight.size(0)).out % kColumnStep == 0 &&
         (images.is_cpu() ||
          Trusted(c10::str("first block in ", images.scalar_type()),
                  images.device(), [&] { CheckPortable(images); }));
}

Normalized FirstBlock(const Tensor& images, const Tensor& weight,
                      const Tensor& scale, const Tensor& shift,
                      const MomentSource& source, bool portable) {
  portable |= !images.is_cpu();
  const Tensor x = ChannelsLast(images);
  const Conv3x3 n = RgbShape(x, weight.size(0));
  const Tensor w = weight.reshape({n.groups, n.out, kTaps}).mT();
  const auto per_channel = [&](const Tensor& t) {
    return t.reshape({n.groups, 1, n.out});
  };
  Tensor mean = source.mean, variance = source.variance;
  if (source.images > 0) {
    const Tensor moments = PatchMoments(x.narrow(0, 0, source.images), portable)
                               .narrow(2, 0, kTaps);
    const Tensor m = moments.narrow(1, kTaps, 1);
    const Tensor s = moments.narrow(1, 0, kTaps) - m.mT() * m;
    const Tensor wide = w.to(at::kDouble);
    mean = m.to(at::kFloat).bmm(w);
    variance = (s.bmm(wide) * wide).sum(1).to(at::kFloat).relu();
  }
  const Tensor slope =
      per_channel(scale) * (per_channel(variance) + kBatchNormEpsilon).rsqrt();
  const Tensor filters =
      at::cat({w * slope, per_channel(shift) - per_channel(mean) * slope}, 1);
  const Tensor winners =
      at::empty({n.images, weight.size(0), n.height / 2, n.width / 2},
                x.options().dtype(at::kByte), at::MemoryFormat::ChannelsLast);
  return {Pooled::apply(filters, Windows{x, winners, portable}, Way::kChoosing),
          mean.detach().flatten(), variance.detach().flatten()};
}

}  // namespace fsl
