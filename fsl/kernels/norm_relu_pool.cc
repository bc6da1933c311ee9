// NormReluPool as a differentiable operation. Sums are kept for each image and
// added in order, so the result does not depend on the number of threads.

#include <ATen/ops/empty.h>
#include <ATen/ops/zeros.h>
#include <torch/csrc/autograd/autograd.h>
#include <torch/csrc/autograd/custom_function.h>

#include "fsl/kernels/batch_norm.h"
#include "fsl/kernels/norm_relu_pool_rows.h"
#include "fsl/kernels/vectorize.h"

namespace fsl {
namespace {

using at::Tensor;
using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

// Calls body(T{}, A{}) with the types that store and compute `type`.
template <typename Body>
variable_list ForType(at::ScalarType type, const Body& body) {
  if (type == at::kDouble) return body(double{}, double{});
  if (type == at::kBFloat16) return body(rows::Bfloat16{}, float{});
  TORCH_CHECK(type == at::kFloat, "NormReluPool: cannot take ", type);
  return body(float{}, float{});
}

template <typename T>
T* Data(const Tensor& tensor) {
  return static_cast<T*>(tensor.data_ptr());
}

Tensor ChannelsLast(const Tensor& maps) {
  return maps.contiguous(at::MemoryFormat::ChannelsLast);
}

Tensor EmptyMaps(const Tensor& like, int64_t height, int64_t width) {
  return at::empty({like.size(0), like.size(1), height, width}, like.options(),
                   at::MemoryFormat::ChannelsLast);
}

struct Sizes {
  explicit Sizes(const Tensor& x)
      : images(x.size(0)),
        channels(x.size(1)),
        height(x.size(2)),
        width(x.size(3)) {}

  int64_t Input(int64_t image, int64_t line) const {
    return (image * height + line) * width * channels;
  }
  int64_t Output(int64_t image, int64_t line) const {
    return (image * (height / 2) + line / 2) * (width / 2) * channels;
  }
  rows::Row Line() const { return {width, channels}; }
  rows::Row PooledImage() const {
    return {(height / 2) * (width / 2), channels};
  }

  int64_t images, channels, height, width;
};

// Returns y, the mean, the variance and the winners.
template <typename T, typename A>
variable_list Forward(const Tensor& x, const Tensor& scale, const Tensor& shift,
                      const MomentSource& source) {
  const Sizes n(x);
  const Tensor winners = EmptyMaps(x, n.height / 2, n.width / 2);
  const Tensor sign = 1 - 2 * scale.lt(0).to(scale.scalar_type());
  const Tensor sums =
      at::zeros({source.images, 2, n.channels}, scale.options());
  // Moments about the first pixel lose less precision than those about zero.
  const T* pivot = Data<T>(x);
  VectorizedFor(n.images, [&](int64_t image) {
    for (int64_t line = 0; line < n.height; ++line) {
      const T* input = Data<T>(x) + n.Input(image, line);
      if (image < source.images) {
        A* sum = Data<A>(sums) + image * 2 * n.channels;
        rows::AddMoments(n.Line(), input, pivot, sum, sum + n.channels);
      }
      if (line % 2 == 1) {
        rows::PickWinners(n.Line(), input - n.Input(0, 1), Data<A>(sign),
                          Data<T>(winners) + n.Output(image, line));
      }
    }
  });

  Tensor mean, variance;
  if (source.images > 0) {
    const Tensor moments = sums.sum(0) / (source.images * n.height * n.width);
    mean = moments[0] + x[0].select(1, 0).select(1, 0);
    variance = (moments[1] - moments[0].square()).clamp_min(0);
  } else {
    mean = source.mean.clone(at::MemoryFormat::Contiguous);
    variance = source.variance.clone();
  }
  const Tensor slope = scale * (variance + kBatchNormEpsilon).rsqrt();
  const Tensor y = EmptyMaps(x, n.height / 2, n.width / 2);
  VectorizedFor(n.images, [&](int64_t image) {
    const int64_t at = n.Output(image, 0);
    rows::Activate(n.PooledImage(), Data<T>(winners) + at, Data<A>(mean),
                   Data<A>(slope), Data<A>(shift), Data<T>(y) + at);
  });
  return {y, mean, variance, winners};
}

struct Saved {
  Tensor x, scale, shift, y, mean, variance, winners;
  int64_t measured_images;
};

// Returns the gradients of x, the scale and the shift.
template <typename T, typename A>
variable_list Backward(const Saved& saved, const Tensor& dy) {
  const Sizes n(saved.x);
  const rows::Pooled<T> pooled{Data<T>(saved.winners), Data<T>(saved.y),
                               Data<T>(dy)};
  const Tensor sums =
      at::zeros({n.images, 2, n.channels}, saved.scale.options());
  VectorizedFor(n.images, [&](int64_t image) {
    A* sum = Data<A>(sums) + image * 2 * n.channels;
    rows::AddGradients(n.PooledImage(), pooled + n.Output(image, 0),
                       Data<A>(saved.mean), sum, sum + n.channels);
  });
  const Tensor total = sums.sum(0);
  const Tensor inverse = (saved.variance + kBatchNormEpsilon).rsqrt();
  const Tensor dshift = total[0];
  const Tensor dscale = total[1] * inverse;

  const int64_t count =
      std::max<int64_t>(saved.measured_images, 1) * n.height * n.width;
  const Tensor slope = saved.scale * inverse;
  const Tensor gain = slope * inverse * dscale / -count;
  const Tensor offset = slope * dshift / -count - gain * saved.mean;
  const Tensor zero = at::zeros({n.channels}, slope.options());
  const Tensor dx = EmptyMaps(saved.x, n.height, n.width);
  VectorizedFor(n.images, [&](int64_t image) {
    const bool measured = image < saved.measured_images;
    const rows::Coefficients<A> k{Data<A>(measured ? gain : zero),
                                  Data<A>(measured ? offset : zero),
                                  Data<A>(slope)};
    for (int64_t line = 0; line < n.height; ++line) {
      const T* x = Data<T>(saved.x) + n.Input(image, line);
      T* out = Data<T>(dx) + n.Input(image, line);
      const bool odd_last_line = line == n.height / 2 * 2;
      if (line % 2 == 0 && !odd_last_line) {
        rows::BackThroughWindows(n.Line(), x, pooled + n.Output(image, line), k,
                                 out);
      }
      const int64_t covered = odd_last_line ? 0 : n.width / 2 * 2;
      rows::BackThroughMoments({n.width - covered, n.channels},
                               x + covered * n.channels, k,
                               out + covered * n.channels);
    }
  });
  return {dx, dscale, dshift};
}

// The same gradients with a graph of their own, for higher derivatives.
variable_list DifferentiableBackward(const Saved& saved, const Tensor& dy) {
  variable_list inputs;
  for (const Tensor& input : {saved.x, saved.scale, saved.shift}) {
    inputs.push_back(input.requires_grad() ? input.alias()
                                           : input.detach().requires_grad_());
  }
  const Normalized again = NormReluPoolReference(
      inputs[0], inputs[1], inputs[2],
      {saved.measured_images, saved.mean, saved.variance});
  return torch::autograd::grad({again.maps}, inputs, {dy},
                               /*retain_graph=*/true, /*create_graph=*/true);
}

struct Fused : torch::autograd::Function<Fused> {
  // NOLINTNEXTLINE(readability-identifier-naming): LibTorch's name.
  static variable_list forward(AutogradContext* context, const Tensor& x,
                               const Tensor& scale, const Tensor& shift,
                               const MomentSource& source) {
    const variable_list out =
        ForType(x.scalar_type(), [&]<typename T, typename A>(T, A) {
          return Forward<T, A>(x, scale, shift, source);
        });
    context->save_for_backward(
        {x, scale, shift, out[0], out[1], out[2], out[3]});
    context->saved_data["images"] = source.images;
    context->mark_non_differentiable({out[1], out[2]});
    return {out[0], out[1], out[2]};
  }

  // NOLINTNEXTLINE(readability-identifier-naming): LibTorch's name.
  static variable_list backward(AutogradContext* context,
                                const variable_list& gradients) {
    const variable_list v = context->get_saved_variables();
    const Saved saved{v[0], v[1], v[2], v[3],
                      v[4], v[5], v[6], context->saved_data["images"].toInt()};
    const Tensor dy = ChannelsLast(gradients[0]);
    variable_list result =
        at::GradMode::is_enabled()
            ? DifferentiableBackward(saved, dy)
            : ForType(dy.scalar_type(), [&]<typename T, typename A>(T, A) {
                return Backward<T, A>(saved, dy);
              });
    result.emplace_back();  // for `source`
    return result;
  }
};

}  // namespace

Normalized NormReluPool(const Tensor& x, const Tensor& scale,
                        const Tensor& shift, const MomentSource& source) {
  if (!x.is_cpu()) return NormReluPoolReference(x, scale, shift, source);
  const bool is_double = x.scalar_type() == at::kDouble;
  for (const Tensor& parameter : {scale, shift}) {
    TORCH_CHECK(
        parameter.scalar_type() == (is_double ? at::kDouble : at::kFloat) &&
            parameter.numel() == x.size(1),
        "NormReluPool: scale and shift do not fit the maps");
  }
  const variable_list out = Fused::apply(ChannelsLast(x), scale.contiguous(),
                                         shift.contiguous(), source);
  return {out[0], out[1], out[2]};
}

}  // namespace fsl
