#include "fsl/nn/initializer.h"

#include <ATen/ops/empty.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/zeros.h>
#include <c10/util/accumulate.h>

#include <algorithm>
#include <cmath>

namespace fsl {

template <typename Draw>
void Initializer::Fill(const std::string& name, at::IntArrayRef shape,
                       const Draw& draw) {
  RandomStream stream(key_.Fork(prefix_ + name));
  const at::Tensor tensor = at::empty(shape, at::kFloat);
  std::generate_n(tensor.data_ptr<float>(), tensor.numel(),
                  [&] { return draw(stream); });
  model_.weights[prefix_ + name] = tensor.unsqueeze(0);
}

void Initializer::Constant(const std::string& name, at::IntArrayRef shape,
                           double value) {
  Fill(name, shape, [&](RandomStream&) { return value; });
}

void Initializer::Uniform(const std::string& name, at::IntArrayRef shape,
                          double bound) {
  Fill(name, shape, [&](RandomStream& s) { return s.Uniform(-bound, bound); });
}

void Initializer::Normal(const std::string& name, at::IntArrayRef shape,
                         double variance) {
  const double deviation = std::sqrt(variance);
  Fill(name, shape, [&](RandomStream& s) { return deviation * s.Normal(); });
}

void Initializer::Affine(const std::string& layer, at::IntArrayRef shape) {
  const double bound = 1 / std::sqrt(c10::multiply_integers(shape.slice(1)));
  Uniform(layer + ".weight", shape, bound);
  Uniform(layer + ".bias", {shape[0]}, bound);
}

void Initializer::HeConv(const std::string& layer, int64_t in, int64_t out,
                         int64_t side) {
  Normal(layer + ".weight", {out, in, side, side}, 2.0 / (side * side * out));
}

void Initializer::Glorot(const std::string& layer, int64_t in, int64_t out) {
  Uniform(layer + ".weight", {out, in}, std::sqrt(6.0 / (in + out)));
}

void Initializer::Lstm(const std::string& layer, int64_t in, int64_t hidden) {
  const double bound = 1 / std::sqrt(hidden);
  for (const auto& [part, width] :
       {std::pair(".input", in), {".hidden", hidden}}) {
    Uniform(layer + part + ".weight", {4 * hidden, width}, bound);
    Uniform(layer + part + ".bias", {4 * hidden}, bound);
  }
}

void Initializer::Given(const std::string& name, const at::Tensor& values) {
  model_.weights[prefix_ + name] = values.to(at::kFloat).unsqueeze(0);
}

void Initializer::AsStatistic(const std::string& name) {
  model_.statistics.insert(model_.weights.extract(prefix_ + name));
}

void Initializer::Norm(const std::string& layer, int64_t channels) {
  Constant(layer + ".weight", {channels}, 1);
  Constant(layer + ".bias", {channels}, 0);
}

void Initializer::BatchNorm(const std::string& layer, int64_t channels) {
  Norm(layer, channels);
  const std::string name = prefix_ + layer;
  model_.statistics[name + ".running_mean"] = at::zeros({1, channels});
  model_.statistics[name + ".running_var"] = at::ones({1, channels});
}

}  // namespace fsl
