// Pre-training with cosine classifiers, and the two objectives that add rotated
// images to them.

#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "fsl/objectives/supervised.h"

namespace fsl {
namespace {

using at::Tensor;

// Images [1, B, ...] in all four quarter turns, [1, 4 B, ...], and their turns.
std::pair<Tensor, Tensor> Turned(const Tensor& images, const Tensor& labels) {
  std::vector<Tensor> all;
  for (const int turns : {0, 1, 2, 3})
    all.push_back(images.rot90(turns, {2, 3}));
  return {at::cat(all, 1),
          at::arange(4, labels.options()).repeat_interleave(images.size(1))};
}

// With one learned scale (Gidaris and Komodakis, 2018).
class CosineClassifier : public Supervised {
 public:
  using Supervised::Supervised;

 protected:
  static void DeclareCosine(Initializer& aux, const std::string& layer,
                            int64_t d, int64_t classes) {
    aux.Normal(layer + ".weight", {classes, d}, 2.0 / d);
    aux.Constant(layer + ".scale", {1}, 10);
  }
  static Tensor ByCosine(const Layers& aux, const std::string& layer,
                         const Tensor& x) {
    return aux.Parameter(layer + ".scale") *
           Cosines(x, aux.Parameter(layer + ".weight"));
  }

  void Declare(Initializer& aux) const override {
    DeclareCosine(aux, "cosine", backbone().features(), classes());
  }
  Tensor Classify(Layers& aux, const Tensor& features) const override {
    return ByCosine(aux, "cosine", features);
  }
};

// CC+rot (Gidaris et al., 2019): the class and the turn of every turned image.
class Rotation : public CosineClassifier {
 public:
  using CosineClassifier::CosineClassifier;

  Loss Compute(const Model& model, const Batch& batch,
               const Context& context) const override {
    const Tensor& labels = batch[0].query_labels;
    const auto [images, turns] = Turned(batch[0].query, labels);
    const Embedding e =
        backbone().Forward(model, images, context.OrdinaryPass());
    Layers aux(model, "aux.", context.OrdinaryPass());
    Tensor x = JoinModels(e.maps);
    for (const std::string i : {"1", "2"})
      x = aux.ConvNorm("conv" + i, "bn" + i, x, kRelu);
    return {
        {{"cls", CrossEntropy(Classify(aux, e.features), labels.repeat({4}))},
         {"rotation",
          CrossEntropy(ByCosine(aux, "turn", x.mean({2, 3}).unsqueeze(0)),
                       turns)}},
        Merge(e.statistics, aux.statistics())};
  }

 private:
  void Declare(Initializer& aux) const override {
    CosineClassifier::Declare(aux);
    const int64_t c = backbone().channels();
    for (const std::string i : {"1", "2"}) {
      aux.HeConv("conv" + i, c, c, 3);
      aux.BatchNorm("bn" + i, c);
    }
    DeclareCosine(aux, "turn", c, 4);
  }
};

// Baseline++ (Chen et al., 2019): the cosine times a learned length for each
// class.
class ClassLengths : public Supervised {
 public:
  using Supervised::Supervised;

 protected:
  void Declare(Initializer& aux) const override {
    const int64_t d = backbone().features();
    aux.Uniform("cosine.weight", {classes(), d}, 1 / std::sqrt(d));
    aux.Constant("cosine.length", {classes()},
                 std::sqrt(1.0 / 3));  // the weights' expected one
  }

  Tensor Classify(Layers& aux, const Tensor& features) const override {
    return (classes() <= 200 ? 2 : 10) * aux.Parameter("cosine.length") *
           Cosines(features, aux.Parameter("cosine.weight"));
  }
};

// S2M2-R (Mangla et al., 2020): that, with manifold mixup, and with the class
// and the turn of a quarter of the batch.
class S2m2 : public ClassLengths {
 public:
  using ClassLengths::ClassLengths;

  Loss Compute(const Model& model, const Batch& batch,
               const Context& context) const override {
    const Tensor &images = batch[0].query, &labels = batch[0].query_labels;
    Layers aux(model, "aux.", {});
    // The median of three uniform draws follows Beta(2, 2).
    const RandomKey key = context.key.Fork("mixup");
    std::array draws = {key.Uniform(0), key.Uniform(1), key.Uniform(2)};
    std::ranges::sort(draws);
    const double share = draws[1];
    // Before the first block, or after any but the last.
    const int place =
        static_cast<int>(key.Uniform(3) *
                         std::ssize(backbone().block_channels())) -
        1;
    const Tensor partners =
        Permutation(key.Fork("partners"), labels.size(0), labels);
    const BlockHook mix = [&](int block, const Tensor& x) {
      return block == place ? x.index_select(0, partners).lerp(x, share) : x;
    };
    Pass pass = context.OrdinaryPass();
    pass.hook = &mix;
    const Tensor mixed =
        Classify(aux, backbone()
                          .Forward(model, mix(-1, images[0]).unsqueeze(0), pass)
                          .features);

    const int64_t few = (labels.size(0) + 3) / 4;
    const auto [turned, turns] = Turned(images.narrow(1, 0, few), labels);
    const Embedding e = backbone().Forward(
        model, turned, context.Fork("turned").OrdinaryPass());
    return {{{"cls_mixup",
              share * CrossEntropy(mixed, labels) +
                  (1 - share) *
                      CrossEntropy(mixed, labels.index_select(0, partners))},
             {"cls",
              CrossEntropy(Classify(aux, e.features),
                           labels.narrow(0, 0, few).repeat({4})),
              0.5},
             {"rotation", CrossEntropy(aux.Linear("turn", e.features), turns),
              0.5}},
            e.statistics};
  }

 private:
  void Declare(Initializer& aux) const override {
    ClassLengths::Declare(aux);
    aux.Affine("turn", {4, backbone().features()});
  }
};

const RegisteredPretraining kCosineClassifier({
    .kind = "COSINE",
    .about = "A cosine classifier with a learned scale (Gidaris and Komodakis, "
             "2018)",
    .make = Make<CosineClassifier>,
});

const RegisteredPretraining kRotation({
    .kind = "ROTATION",
    .about = "That, and the turn of rotated images (Gidaris et al., 2019)",
    .make = Make<Rotation>,
    .passes = 4,
});

const RegisteredPretraining kClassLengths({
    .kind = "BASELINE_PP",
    .about =
        "A cosine classifier with a length for each class (Chen et al., 2019)",
    .make = Make<ClassLengths>,
});

const RegisteredPretraining kS2m2({
    .kind = "S2M2",
    .about = "That, with manifold mixup and rotation (Mangla et al., 2020)",
    .make = Make<S2m2>,
    .passes = 2,
    .hooks_blocks = true,
});

}  // namespace
}  // namespace fsl
