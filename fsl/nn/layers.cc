#include "fsl/nn/layers.h"

#include <ATen/ops/layer_norm.h>
#include <c10/core/GradMode.h>

#include <memory>

#include "fsl/kernels/convolution.h"
#include "fsl/kernels/first_block.h"
#include "fsl/nn/dropout.h"
#include "fsl/nn/recompute.h"

namespace fsl {

using at::Tensor;

Tensor SplitModels(const Tensor& maps, int64_t models) {
  return maps.unflatten(1, {models, -1}).transpose(0, 1);
}

Tensor JoinModels(const Tensor& maps) {
  return maps.permute({1, 3, 4, 0, 2})
      .flatten(3)
      .contiguous()
      .permute({0, 3, 1, 2});
}

const Tensor& Layers::Parameter(const std::string& name) const {
  return Lookup(model_.weights, prefix_ + name);
}

const Tensor& Layers::Weight(const std::string& layer) const {
  return Parameter(layer + ".weight");
}

Tensor Layers::Bias(const std::string& layer) const {
  const auto found = model_.weights.find(prefix_ + layer + ".bias");
  return found == model_.weights.end() ? Tensor() : found->second;
}

int64_t Layers::models() const {
  return model_.weights.lower_bound(prefix_)->second.size(0);
}

Tensor Layers::ConvWithoutBias(const std::string& layer, const Tensor& maps,
                               int64_t stride, bool padded) const {
  const Tensor weight = Weight(layer).flatten(0, 1);
  return Convolve(maps, weight, stride, padded ? weight.size(-1) / 2 : 0);
}

Tensor Layers::Conv(const std::string& layer, const Tensor& maps,
                    int64_t stride, bool padded) const {
  const Tensor y = ConvWithoutBias(layer, maps, stride, padded),
               bias = Bias(layer);
  return bias.defined() ? y + bias.reshape({-1, 1, 1}).to(y.scalar_type()) : y;
}

Tensor Layers::Normalize(const std::string& layer, const Tensor& maps,
                         const Tensor& bias, Activation activation,
                         double momentum, const Tensor& filters) {
  const std::string mean_name = prefix_ + layer + ".running_mean";
  const std::string variance_name = prefix_ + layer + ".running_var";
  const Tensor& mean = Lookup(model_.statistics, mean_name);
  const Tensor& variance = Lookup(model_.statistics, variance_name);
  const auto normalize = [&](const Tensor& shift, const MomentSource& source) {
    const Tensor scale = Weight(layer).flatten();
    return filters.defined()
               ? FirstBlock(maps, filters, scale, shift.flatten(), source)
               : fsl::BatchNorm(maps, scale, shift.flatten(), source,
                                activation);
  };
  Tensor shift = Bias(layer);
  if (!pass_.batch_statistics) {
    if (bias.defined()) {
      shift =
          shift + bias * Weight(layer) * (variance + kBatchNormEpsilon).rsqrt();
    }
    return normalize(shift, {0, mean.flatten(), variance.flatten()}).maps;
  }
  // The batch's mean cancels the bias. Weight decay needs its gradient of zero.
  if (bias.defined()) shift = shift.add(bias, 0);
  const int64_t images =
      pass_.measured_images > 0 ? pass_.measured_images : maps.size(0);
  const Normalized result = normalize(shift, {.images = images});
  const Tensor centre = result.mean.view_as(mean);
  const double count = images * maps.size(2) * maps.size(3);
  statistics_[mean_name] =
      mean.lerp(bias.defined() ? centre + bias.detach() : centre, momentum);
  statistics_[variance_name] = variance.lerp(
      result.variance.view_as(mean) * (count / (count - 1)), momentum);
  return result.maps;
}

Tensor Layers::BatchNorm(const std::string& layer, const Tensor& maps,
                         Activation activation, double momentum) {
  return Normalize(layer, maps, Tensor(), activation, momentum);
}

Tensor Layers::ConvNorm(const std::string& conv, const std::string& norm,
                        const Tensor& maps, Activation activation,
                        int64_t stride, bool padded) {
  if (activation.pools && activation.leak == 0 && stride == 1 && padded) {
    if (const Tensor filters = Weight(conv).flatten(0, 1);
        FitsFirstBlock(maps, filters))
      return Normalize(norm, maps, Bias(conv), activation, kMomentum, filters);
  }
  return Normalize(norm, ConvWithoutBias(conv, maps, stride, padded),
                   Bias(conv), activation, kMomentum);
}

Tensor Layers::DropoutMaps(const std::string& layer, const Tensor& maps,
                           double rate) const {
  if (!pass_.dropout || rate == 0) return maps;
  // Drawn in the order of memory, [M, B, H, W, C].
  const Tensor pixels = SplitModels(maps, models()).movedim(2, -1);
  return JoinModels(Dropout(layer, pixels, rate).movedim(-1, 2));
}

Tensor Layers::DropBlock(const std::string& layer, const Tensor& maps,
                         double rate, int64_t block, double ramp) const {
  if (!pass_.dropout || rate == 0) return maps;
  Tensor calls = maps.new_full({}, pass_.calls, at::kDouble);
  if (pass_.more_calls.defined()) calls = calls + pass_.more_calls;
  return JoinModels(fsl::DropBlock(
      SplitModels(maps, models()), rate * (calls / ramp).clamp_max(1), block,
      pass_.key.Fork(prefix_ + layer), pass_.salt));
}

Tensor Layers::Linear(const std::string& layer, const Tensor& vectors) const {
  const at::ScalarType type = vectors.scalar_type();
  const Tensor weight = Weight(layer).to(type);
  const Tensor product = vectors.matmul(
      weight.size(0) == 1 ? weight.squeeze(0).mT() : weight.mT());
  const Tensor bias = Bias(layer);
  return bias.defined() ? product + bias.to(type).unsqueeze(1) : product;
}

Tensor Layers::LayerNorm(const std::string& layer, const Tensor& vectors,
                         double epsilon) const {
  const Tensor standard =
      at::layer_norm(vectors, {vectors.size(-1)}, {}, {}, epsilon);
  return (standard * Weight(layer).unsqueeze(1) + Bias(layer).unsqueeze(1))
      .to(vectors.scalar_type());
}

Tensor Layers::BatchNormVectors(const std::string& layer, const Tensor& vectors,
                                Activation activation) {
  const Tensor maps = JoinModels(vectors.unsqueeze(-1).unsqueeze(-1));
  return SplitModels(BatchNorm(layer, maps, activation), vectors.size(0))
      .flatten(2);
}

Tensor Layers::Standardize(const std::string& layer, const Tensor& vectors,
                           Activation activation) const {
  const Normalized result = fsl::BatchNorm(
      JoinModels(vectors.unsqueeze(-1).unsqueeze(-1)), Weight(layer).flatten(),
      Bias(layer).flatten(), {.images = vectors.size(1)}, activation);
  return SplitModels(result.maps, vectors.size(0)).flatten(2);
}

LstmState Layers::Lstm(const std::string& layer, const Tensor& vectors,
                       const LstmState& state) const {
  const bool starts = !state.hidden.defined();
  // The input, forget, candidate and output gates.
  const std::vector<Tensor> gates =
      (Linear(layer + ".input", vectors) +
       (starts ? Bias(layer + ".hidden").unsqueeze(1)
               : Linear(layer + ".hidden", state.hidden)))
          .chunk(4, -1);
  Tensor cell = gates[0].sigmoid() * gates[2].tanh();
  if (!starts) cell = gates[1].sigmoid() * state.cell + cell;
  return {gates[3].sigmoid() * cell.tanh(), cell};
}

Tensor Layers::Block(
    const Tensor& x,
    const std::function<Tensor(Layers&, const Tensor&)>& body) {
  if (!pass_.recompute || !c10::GradMode::is_enabled()) return body(*this, x);
  const auto changed = std::make_shared<Weights>();
  const Tensor y = Recompute(
      [body, changed, running = model_.statistics, prefix = prefix_,
       pass = pass_](const Weights& weights, const Tensor& input) {
        const Model model{weights, running};
        Layers layers(model, prefix, pass);
        Tensor output = body(layers, input);
        *changed = layers.statistics();
        return output;
      },
      model_.weights, x);
  statistics_ = Merge(statistics_, *changed);
  return y;
}

Tensor Layers::Dropout(const std::string& layer, const Tensor& vectors,
                       double rate) const {
  if (!pass_.dropout) return vectors;
  return fsl::Dropout(vectors, rate, pass_.key.Fork(prefix_ + layer),
                      pass_.salt);
}

}  // namespace fsl
