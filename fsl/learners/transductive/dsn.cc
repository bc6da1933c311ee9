// Deep subspace networks (Simon et al., 2020): the distance to the affine
// subspace through a class's supports. With mean refinement, softly assigned
// queries move that subspace.

#include <ATen/ops/cat.h>
#include <ATen/ops/linalg_cholesky_ex.h>
#include <ATen/ops/linalg_solve_triangular.h>

#include "fsl/learners/learner.h"
#include "fsl/learners/learners.h"

namespace fsl {
namespace {

using at::Tensor;

constexpr double kOverlapWeight = 0.03;

// Rows [T, N, K, d] that span each class's centred supports, such that B'B
// projects on that span. A ridge stands in for an SVD, whose gradient is not
// finite where the rank falls.
Tensor Bases(const Grouped& classes, const Tensor& means) {
  const Tensor x =
      (classes.rows - means.unsqueeze(2)) * classes.present.unsqueeze(-1);
  const Tensor gram = x.matmul(x.mT()) + 1e-6 * Identity(x.size(2), x);
  return at::linalg_solve_triangular(std::get<0>(at::linalg_cholesky_ex(gram)),
                                     x, /*upper=*/false);
}

// The sum of |B_i B_j'|^2 over pairs of different classes, for each task.
Tensor Overlap(const Tensor& bases) {
  const Tensor all = bases.flatten(1, 2);
  return all.matmul(all.mT()).square().sum({1, 2}) -
         bases.matmul(bases.mT()).square().sum({1, 2, 3});
}

template <bool kRefines>
class Dsn : public Learner {
 public:
  explicit Dsn(const LearnerSpec& spec)
      : Learner(spec.backbone),
        temperature_(spec.config.temperature()),
        mirrors_(spec.shots == 1) {}

  // [G, B, 1 or 2, d]. One shot spans nothing, so its mirror image joins it.
  Encoded Encode(const Model& model, const Tensor& images,
                 const Context& context) const override {
    const Encoded e = Learner::Encode(
        model, mirrors_ ? at::cat({images, images.flip(3)}, 1) : images,
        context);
    return {e.values.unflatten(1, {-1, images.size(1)}).transpose(1, 2),
            e.statistics};
  }

  Classifier Fit(const Model& /*model*/, const Support& support,
                 const Context& /*context*/) const override {
    const Tensor x = support.encoded.flatten(1, 2).to(at::kDouble);
    const Tensor labels =
        support.labels.repeat_interleave(support.encoded.size(2));
    const Tensor means = ClassMeans(x, labels, support.ways);
    const Grouped classes = ByClass(x, labels, support.ways);
    const Tensor bases = Bases(classes, means),
                 counts = classes.present.sum(1, /*keepdim=*/true);
    return {
        .predict =
            [=, temperature = temperature_](const Tensor& encoded) {
              const Tensor queries = encoded.select(2, 0),
                           q = queries.to(at::kDouble);
              Tensor origins = means;
              if (kRefines) {
                const Tensor shares =
                    (-SquaredDistances(q, means)).softmax(-1).mT();
                origins = (counts * means + shares.matmul(q)) /
                          (counts + shares.sum(-1, /*keepdim=*/true));
              }
              const Tensor gaps =
                  q.unsqueeze(1) - origins.unsqueeze(2);  // [T, N, Q, d]
              const Tensor off = gaps - gaps.matmul(bases.mT()).matmul(bases);
              return Scored(
                  -(off.square().sum(-1) + 1e-12).sqrt().mT().type_as(queries),
                  queries, temperature);
            },
        .loss =
            [bases](const Prediction& p, const Tensor& answers) {
              return CrossEntropy(p.logits, answers) +
                     kOverlapWeight * Overlap(bases).mean().type_as(p.logits);
            }};
  }

 private:
  double temperature_;
  bool mirrors_;
};

const RegisteredLearner kDsn({
    .kind = "DSN",
    .about = "The distance to each class's subspace (Simon et al., 2020)",
    .make = Make<Dsn<false>>,
    .has_temperature = true,
    .spatial = true,
});

const RegisteredLearner kDsnMr({
    .kind = "DSN_MR",
    .about = "DSN, with means refined by the queries (Simon et al., 2020)",
    .make = Make<Dsn<true>>,
    .has_temperature = true,
    .transductive = true,
    .spatial = true,
});

}  // namespace
}  // namespace fsl
