#ifndef FSL_NN_INITIALIZER_H_
#define FSL_NN_INITIALIZER_H_

#include <string>

#include "fsl/base/random.h"
#include "fsl/nn/model.h"

namespace fsl {

// Builds one float32 model. A tensor's values depend on the key and its name
// alone. Shapes are PyTorch's, and the leading axis of models is added.
class Initializer {
 public:
  Initializer(RandomKey key, std::string prefix)
      : key_(key), prefix_(std::move(prefix)) {}

  void Constant(const std::string& name, at::IntArrayRef shape, double value);
  void Uniform(const std::string& name, at::IntArrayRef shape, double bound);
  void Normal(const std::string& name, at::IntArrayRef shape, double variance);

  // A weight [out, in] or [out, in, k, k] and a bias, by PyTorch's default.
  void Affine(const std::string& layer, at::IntArrayRef shape);
  // He's rule by fan-out, with no bias.
  void HeConv(const std::string& layer, int64_t in, int64_t out, int64_t side);
  // Glorot's rule, with no bias.
  void Glorot(const std::string& layer, int64_t in, int64_t out);
  // A scale of 1 and a shift of 0, and for batch norm its statistics too.
  void Norm(const std::string& layer, int64_t channels);
  void BatchNorm(const std::string& layer, int64_t channels);
  void Lstm(const std::string& layer, int64_t in, int64_t hidden);

  void Given(const std::string& name, const at::Tensor& values);
  // Makes a declared tensor one that no gradient changes.
  void AsStatistic(const std::string& name);

  const Model& model() const { return model_; }

 private:
  template <typename Draw>
  void Fill(const std::string& name, at::IntArrayRef shape, const Draw& draw);

  RandomKey key_;
  std::string prefix_;
  Model model_;
};

}  // namespace fsl

#endif  // FSL_NN_INITIALIZER_H_
