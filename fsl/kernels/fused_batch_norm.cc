// The kernels of norm_passes.h as a differentiable operation.

#include <torch/csrc/autograd/custom_function.h>

#include <limits>

#include "fsl/kernels/batch_norm.h"
#include "fsl/kernels/dispatch.h"
#include "fsl/kernels/norm_passes.h"

namespace fsl {
namespace {

using at::Tensor;
using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

// NormCall, as tensors.
struct State {
  // Calls body(where, norm).
  template <typename Body>
  void Run(const Body& body) const {
    const NormShape shape{x.size(0), x.size(2),       x.size(3),
                          x.size(1), measured_images, activation.pools};
    const Tensor scratch = scale.new_empty({NormScratchRows(shape), x.size(1)});
    WithStoredType(x, [&]<typename T>(T /*type*/) {
      using A = Wide<T>;
      A* rows = Data<A>(moments);
      const NormCall<T> norm{shape,
                             kBatchNormEpsilon,
                             static_cast<A>(activation.leak),
                             Data<T>(x),
                             Data<A>(scale),
                             Data<A>(shift),
                             rows,
                             rows + shape.channels,
                             rows + 2 * shape.channels,
                             Data<T>(shape.pools ? winners : x),
                             Data<A>(scratch)};
      OnDevice(x.device(), [&](auto where) { body(where, norm); });
    });
  }

  void Save(AutogradContext* context, variable_list more = {}) const {
    more.insert(more.end(), {x, scale, shift, moments, winners});
    context->save_for_backward(std::move(more));
    context->saved_data["images"] = measured_images;
    context->saved_data["leak"] = activation.leak;
  }

  // From the end of the context's saved variables.
  static State Restore(AutogradContext* context, const variable_list& saved) {
    const Tensor* t = &saved[saved.size() - 5];
    return {t[0],
            t[1],
            t[2],
            t[3],
            t[4],
            context->saved_data["images"].toInt(),
            {context->saved_data["leak"].toDouble(), t[4].defined()}};
  }

  Tensor x, scale, shift;
  Tensor moments;  // [3, C]: the mean, the variance and r
  Tensor winners;  // if it pools
  int64_t measured_images;
  Activation activation;
};

template <typename T>
NormGradients<T> Pointers(at::TensorList three) {
  return {Data<T>(three[0]), Data<Wide<T>>(three[1]), Data<Wide<T>>(three[2])};
}

// NOLINTBEGIN(readability-identifier-naming): LibTorch's names.

// From dy to the gradients of x, the scale and the shift.
struct Backward : torch::autograd::Function<Backward> {
  static variable_list forward(AutogradContext* context, const Tensor& x,
                               const Tensor& scale, const Tensor& dy,
                               const State& state) {
    variable_list first = {EmptyMaps(x, x.sizes()),
                           scale.new_empty(scale.sizes()),
                           scale.new_empty(scale.sizes())};
    state.Run([&]<typename T>(auto where, const NormCall<T>& norm) {
      NormBackward(where, norm, Data<const T>(dy), Pointers<T>(first));
    });
    state.Save(context, {dy, first[1], first[2]});
    return first;
  }

  static variable_list backward(AutogradContext* context,
                                const variable_list& gradients) {
    TORCH_CHECK(!at::GradMode::is_enabled(),
                "FusedBatchNorm has no third derivative");
    const variable_list saved = context->get_saved_variables();
    const State state = State::Restore(context, saved);
    const Tensor& dy = saved[0];
    const variable_list weights = {ChannelsLast(gradients[0]),
                                   gradients[1].contiguous(),
                                   gradients[2].contiguous()};
    const Tensor of_x = EmptyMaps(state.x, state.x.sizes());
    const Tensor of_scale = state.scale.new_empty(state.scale.sizes());
    const Tensor of_dy = EmptyMaps(dy, dy.sizes());
    state.Run([&]<typename T>(auto where, const NormCall<T>& norm) {
      NormSecond(where, norm,
                 NormCurvature<T>{Data<T>(dy),
                                  Pointers<T>({Tensor(), saved[1], saved[2]}),
                                  Pointers<T>(weights), Data<T>(of_x),
                                  Data<T>(of_dy), Data<Wide<T>>(of_scale)});
    });
    return {of_x, of_scale, of_dy, Tensor()};
  }
};

// The tensors are those of `state`, in the open so that autograd sees them.
struct Forward : torch::autograd::Function<Forward> {
  static Tensor forward(AutogradContext* context, const Tensor& x,
                        const Tensor& /*scale*/, const Tensor& /*shift*/,
                        const State& state) {
    const int64_t side = state.activation.pools ? 2 : 1;
    Tensor y = EmptyMaps(
        x, {x.size(0), x.size(1), x.size(2) / side, x.size(3) / side});
    state.Run([&]<typename T>(auto where, const NormCall<T>& norm) {
      NormForward(where, norm, Data<T>(y));
    });
    state.Save(context);
    return y;
  }

  static variable_list backward(AutogradContext* context,
                                const variable_list& gradients) {
    const State state = State::Restore(context, context->get_saved_variables());
    variable_list result = Backward::apply(state.x, state.scale,
                                           ChannelsLast(gradients[0]), state);
    result.emplace_back();
    return result;
  }
};

// NOLINTEND(readability-identifier-naming)

}  // namespace

Normalized FusedBatchNorm(const Tensor& x, const Tensor& scale,
                          const Tensor& shift, const MomentSource& source,
                          Activation activation) {
  const auto [images, channels, height, width] =
      std::tuple(x.size(0), x.size(1), x.size(2), x.size(3));
  const bool is_double = x.scalar_type() == at::kDouble;
  for (const Tensor& parameter : {scale, shift}) {
    TORCH_CHECK(
        parameter.scalar_type() == (is_double ? at::kDouble : at::kFloat) &&
            parameter.numel() == channels && parameter.device() == x.device(),
        "batch norm: the scale and the shift do not fit the maps");
  }
  TORCH_CHECK(images * height * width <= std::numeric_limits<int32_t>::max(),
              "batch norm: the batch has more than 2^31 pixels");
  TORCH_CHECK(!activation.pools || std::min(height, width) > 1,
              "batch norm: the maps are too small to pool");

  State state{ChannelsLast(x),    scale.contiguous(),
              shift.contiguous(), scale.new_empty({3, channels}),
              Tensor(),           source.images,
              activation};
  if (source.images == 0) {
    state.moments[0].copy_(source.mean);
    state.moments[1].copy_(source.variance);
  }
  if (activation.pools) {
    state.winners =
        x.new_empty({images, (height + 1) / 2, (width + 1) / 2, channels});
  }
  return {Forward::apply(state.x, state.scale, state.shift, state),
          state.moments[0], state.moments[1]};
}

}  // namespace fsl
