// sum(y o conv(x, weight)) is linear in each of x, the weight and y. Its three
// gradients are the convolution and its two backward passes, and so the
// gradients of each are the other two.

#include "fsl/kernels/convolution.h"

#include <ATen/ops/convolution.h>
#include <ATen/ops/convolution_backward.h>
#include <torch/csrc/autograd/custom_function.h>

#include <array>
#include <vector>

#include "fsl/kernels/conv3x3.h"
#include "fsl/kernels/dispatch.h"
#include "fsl/kernels/gpu.h"
#include "fsl/kernels/panels.h"

namespace fsl {
namespace {

using at::Tensor;
using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

enum Role : uint8_t { kX, kWeight, kY };

// The roles other than this one.
constexpr std::array<std::array<Role, 2>, 3> kOthers = {
    {{kWeight, kY}, {kX, kY}, {kX, kWeight}}};

// The tensor of one role, to be found from the other two.
struct Problem : torch::CustomClassHolder {
  int64_t groups() const { return shapes[kX][1] / shapes[kWeight][1]; }

  std::array<std::vector<int64_t>, 3> shapes;
  int64_t stride = 1, padding = 0;
  Role wanted = kY;
};
using Given = std::array<Tensor, 3>;

Tensor ByLibTorch(const Problem& p, Given t) {
  const Tensor maps = t[p.wanted == kX ? kY : kX];
  // Without the instructions, LibTorch's bfloat16 is slower than its float32,
  // or absent. With them, it leaves a weight's gradient unwritten on maps of
  // one pixel.
  const bool widens =
      maps.scalar_type() == at::kBFloat16 &&
      (maps.is_cpu() ? !__builtin_cpu_supports("avx512bf16") ||
                           std::min(p.shapes[kX][2], p.shapes[kX][3]) == 1
                     : DescribeGpu(maps.device()).capability < 80);
  const at::ScalarType stored = maps.scalar_type();
  const at::ScalarType type = widens ? at::kFloat : stored;
  for (const Role role : kOthers[p.wanted]) t[role] = t[role].to(type);
  const std::array stride = {p.stride, p.stride},
                   padding = {p.padding, p.padding};
  if (p.wanted == kY) {
    return ChannelsLast(at::convolution(t[kX], t[kWeight], {}, stride, padding,
                                        {1, 1}, false, {0, 0}, p.groups())
                            .to(stored));
  }
  t[p.wanted] = EmptyMaps(t[kY], p.shapes[p.wanted]);  // for its shape
  const auto [dx, dweight, dbias] = at::convolution_backward(
      t[kY], t[kX], t[kWeight], {}, stride, padding, {1, 1}, false, {0, 0},
      p.groups(), {p.wanted == kX, p.wanted == kWeight, false});
  if (p.wanted == kX) return ChannelsLast(dx.to(stored));
  return dweight.to(stored == at::kBFloat16 ? at::kFloat : stored).contiguous();
}

template <typename T>
Tensor ByOwnKernels(const Problem& p, const Conv3x3& n, const Given& t) {
  const bool rgb = n.in == 3;
  const T *x = Data<T>(t[kX]), *y = Data<T>(t[kY]);
  if (p.wanted == kWeight) {
    std::vector<int64_t> shape = p.shapes[kWeight];
    shape.insert(shape.begin(), rgb ? n.images : WinogradParts(n));
    const Tensor parts = t[kX].new_empty(shape, at::kFloat);
    (rgb ? RgbWeightGradient<T>
         : WinogradWeightGradient<T>)(n, x, y, Data<float>(parts));
    return shape[0] == 1 ? parts[0] : parts.sum(0);
  }
  Tensor maps = EmptyMaps(t[p.wanted == kX ? kY : kX], p.shapes[p.wanted]);
  const float* weight = Data<float>(t[kWeight]);
  if (p.wanted == kX) {
    WinogradInputGradient(n, y, weight, Data<T>(maps));
  } else {
    (rgb ? RgbOutput<T> : WinogradOutput<T>)(n, x, weight, Data<T>(maps));
  }
  return maps;
}

// At stride 1, the input's gradient convolves y with the turned filters.
// cuDNN's deterministic way back can take five times as long.
Tensor ByTurnedFilters(Problem p, const Given& t) {
  const Tensor turned = t[kWeight]
                            .unflatten(0, {p.groups(), -1})
                            .flip({3, 4})
                            .permute({0, 2, 3, 4, 1})
                            .flatten(0, 1)
                            .permute({0, 3, 1, 2});
  std::swap(p.shapes[kX], p.shapes[kY]);
  p.shapes[kWeight] = turned.sizes().vec();
  p.padding = turned.size(2) - 1 - p.padding;
  p.wanted = kY;
  return ByLibTorch(p, {t[kY], turned});
}

Tensor Solve(const Problem& p, Given t) {
  for (const Role role : kOthers[p.wanted]) {
    t[role] = role == kWeight ? t[role].contiguous() : ChannelsLast(t[role]);
  }
  const Tensor& maps = t[p.wanted == kX ? kY : kX];
  const std::vector<int64_t>&x = p.shapes[kX], &weight = p.shapes[kWeight];
  if (!maps.is_cpu() && p.wanted == kX && p.stride == 1 && weight[2] == 3)
    return ByTurnedFilters(p, t);
  const Conv3x3 n{x[0],       x[2],      x[3],
                  p.groups(), weight[1], weight[0] / p.groups()};
  const bool fits = n.in == 3 ? p.wanted != kX && n.out <= kMostRgbOutputs
                              : n.in % kColumnStep == 0;
  if (!maps.is_cpu() || maps.scalar_type() == at::kDouble || weight[2] != 3 ||
      p.stride != 1 || p.padding != 1 || n.out % kColumnStep != 0 || !fits) {
    return ByLibTorch(p, t);
  }
  return maps.scalar_type() == at::kFloat ? ByOwnKernels<float>(p, n, t)
                                          : ByOwnKernels<Bfloat16>(p, n, t);
}

// NOLINTBEGIN(readability-identifier-naming): LibTorch's names.
struct Solved : torch::autograd::Function<Solved> {
  static Tensor Of(const Problem& p, const Given& t) {
    const auto [first, second] = kOthers[p.wanted];
    return apply(t[first], t[second], p);
  }

  static Tensor forward(AutogradContext* context, const Tensor& a,
                        const Tensor& b, const Problem& p) {
    Given t;
    t[kOthers[p.wanted][0]] = a;
    t[kOthers[p.wanted][1]] = b;
    context->save_for_backward({t.begin(), t.end()});
    context->saved_data["problem"] =
        c10::IValue::make_capsule(c10::make_intrusive<Problem>(p));
    return Solve(p, t);
  }

  static variable_list backward(AutogradContext* context,
                                const variable_list& gradients) {
    Problem p = *c10::static_intrusive_pointer_cast<Problem>(
        context->saved_data["problem"].toCapsule());
    const variable_list saved = context->get_saved_variables();
    const Role own = p.wanted;
    Given t = {saved[0], saved[1], saved[2]};
    t[own] = gradients[0];
    variable_list result(3);  // the last is for the problem
    for (const int i : {0, 1}) {
      p.wanted = kOthers[own][i];
      if (context->needs_input_grad(i)) result[i] = Of(p, t);
    }
    return result;
  }
};
// NOLINTEND(readability-identifier-naming)

}  // namespace

Tensor Convolve(const Tensor& x, const Tensor& weight, int64_t stride,
                int64_t padding) {
  TORCH_CHECK(
      x.dim() == 4 && weight.dim() == 4 && x.numel() > 0 &&
          x.size(1) % weight.size(1) == 0 &&
          weight.size(0) % (x.size(1) / weight.size(1)) == 0 &&
          weight.size(2) == weight.size(3) && x.device() == weight.device() &&
          weight.scalar_type() ==
              (x.scalar_type() == at::kBFloat16 ? at::kFloat : x.scalar_type()),
      "convolution: the weight ", weight.sizes(), " does not fit the maps ",
      x.sizes());
  const auto side = [&](int axis) {
    return (x.size(axis) + 2 * padding - weight.size(axis)) / stride + 1;
  };
  Problem problem;
  problem.shapes = {x.sizes().vec(),
                    weight.sizes().vec(),
                    {x.size(0), weight.size(0), side(2), side(3)}};
  problem.stride = stride;
  problem.padding = padding;
  return Solved::Of(problem, {x, weight});
}

}  // namespace fsl
