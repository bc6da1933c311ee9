// If the images' patches have the mean m and the covariance S, a filter w gives
// maps of mean w'm and variance w'Sw. So batch norm is known before the
// convolution, and folds into its filters.

#include "fsl/kernels/first_block.h"

#include <ATen/ops/cat.h>
#include <torch/csrc/autograd/custom_function.h>

#include "fsl/kernels/conv3x3.h"
#include "fsl/kernels/dispatch.h"
#include "fsl/kernels/panels.h"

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
Tensor PatchMoments(const Tensor& images) {
  const Conv3x3 n = RgbShape(images, 0);
  const Tensor sums = images.new_empty(
      {n.images, n.groups, kPatchSize, kPatchSize}, at::kDouble);
  WithNarrowType(images, [&]<typename T>(T /*type*/) {
    RgbPatchProducts(n, Data<T>(images), Data<double>(sums));
  });
  return sums.sum(0) / (n.images * n.height * n.width);
}

// The linear map from filters to pooled maps, its transpose, and the first call
// of that map, which chooses the winners.
enum class Way : uint8_t { kForth, kBack, kChoosing };

// NOLINTBEGIN(readability-identifier-naming): LibTorch's names.
struct Pooled : torch::autograd::Function<Pooled> {
  static Tensor forward(AutogradContext* context, const Tensor& from,
                        const std::pair<Tensor, Tensor>& held, Way way) {
    const auto& [images, winners] = held;
    context->save_for_backward({images, winners});
    context->saved_data["back"] = way == Way::kBack;
    const Conv3x3 n = RgbShape(images, winners.size(1));
    const Tensor in =
        way == Way::kBack ? ChannelsLast(from) : from.contiguous();
    Tensor out = way == Way::kBack
                     ? images.new_empty({n.images, n.groups, kPatchSize, n.out},
                                        at::kFloat)
                     : EmptyMaps(images, winners.sizes());
    WithNarrowType(images, [&]<typename T>(T /*type*/) {
      const T* x = Data<T>(images);
      auto* won = Data<uint8_t>(winners);
      if (way == Way::kBack)
        return PooledRgbGradient(n, x, Data<T>(in), won, Data<float>(out));
      if (way == Way::kForth)
        return PooledRgbAtWinners(n, x, Data<float>(in), won, Data<T>(out));
      PooledRgbOutput(n, x, Data<float>(in), Data<T>(out), won);
    });
    return way == Way::kBack ? out.sum(0) : out;
  }

  static variable_list backward(AutogradContext* context,
                                const variable_list& gradients) {
    const variable_list saved = context->get_saved_variables();
    const bool back = context->saved_data["back"].toBool();
    return {apply(gradients[0], std::pair(saved[0], saved[1]),
                  back ? Way::kForth : Way::kBack),
            Tensor(), Tensor()};
  }
};
// NOLINTEND(readability-identifier-naming)

}  // namespace

bool FitsFirstBlock(const Tensor& images, const Tensor& weight) {
  return images.is_cpu() && !images.requires_grad() &&
         weight.scalar_type() == at::kFloat && weight.size(1) == 3 &&
         weight.size(2) == 3 && std::min(images.size(2), images.size(3)) > 1 &&
         RgbShape(images, weight.size(0)).out % kColumnStep == 0;
}

Normalized FirstBlock(const Tensor& images, const Tensor& weight,
                      const Tensor& scale, const Tensor& shift,
                      const MomentSource& source) {
  constexpr int kTaps = kPatchSize - 1;
  const Tensor x = ChannelsLast(images);
  const Conv3x3 n = RgbShape(x, weight.size(0));
  const Tensor w = weight.reshape({n.groups, n.out, kTaps}).mT();
  const auto per_channel = [&](const Tensor& t) {
    return t.reshape({n.groups, 1, n.out});
  };
  Tensor mean = source.mean, variance = source.variance;
  if (source.images > 0) {
    const Tensor moments =
        PatchMoments(x.narrow(0, 0, source.images)).narrow(2, 0, kTaps);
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
                at::kByte, at::MemoryFormat::ChannelsLast);
  return {Pooled::apply(filters, std::pair(x, winners), Way::kChoosing),
          mean.detach().flatten(), variance.detach().flatten()};
}

}  // namespace fsl
