// BD-CSPN (Liu et al., 2020) moves the prototypes towards the queries that they
// attract. LaplacianShot (Ziko et al., 2020) then makes neighbouring queries
// agree. Both are as in the code of LaplacianShot.

#include <ATen/ops/cat.h>
#include <ATen/ops/zeros_like.h>

#include <algorithm>
#include <cmath>

#include "fsl/learners/learner.h"
#include "fsl/learners/learners.h"
#include "fsl/proto/rivals.pb.h"

namespace fsl {
namespace {

using at::Tensor;

struct Rectified {
  Rectified(const Support& support, const Tensor& raw, const Tensor& centre) {
    const Tensor x = UnitLength(support.encoded - centre),
                 q = UnitLength(raw - centre);
    queries = q + x.mean(1, /*keepdim=*/true) - q.mean(1, /*keepdim=*/true);
    const Tensor all = at::cat({x, queries}, 1);
    const Tensor p =
        (10 * Cosines(all, ClassMeans(x, support.labels, support.ways)))
            .softmax(-1);
    const Tensor labels = at::cat({support.labels.expand({x.size(0), -1}),
                                   p.slice(1, x.size(1)).argmax(-1)},
                                  1);
    const Tensor members = OneHot(labels, support.ways, x);  // [T, S + Q, N]
    prototypes =
        (members * p / members.sum(1, /*keepdim=*/true)).mT().matmul(all);
  }

  Tensor queries;     // [T, Q, d], shifted to the supports' mean
  Tensor prototypes;  // [T, N, d]
};

class BdCspn : public Learner {
 public:
  explicit BdCspn(const LearnerSpec& spec) : Learner(spec.backbone) {}

  Classifier Fit(const Model& model, const Support& support,
                 const Context& /*context*/) const override {
    return {[support, centre = BaseClasses(model).mean(1, /*keepdim=*/true)](
                const Tensor& queries) {
      const Rectified r(support, queries, centre);
      return Scored(Cosines(r.queries, r.prototypes), queries, 0.1);
    }};
  }

 private:
  void Declare(Initializer& head) const override {
    DeclareBaseClasses(head, features());
  }
};

class LaplacianShot : public Learner {
 public:
  explicit LaplacianShot(const LearnerSpec& spec)
      : Learner(spec.backbone),
        config_(spec.config.GetExtension(LaplacianShotConfig::laplacianshot)) {}

  Classifier Fit(const Model& model, const Support& support,
                 const Context& /*context*/) const override {
    return {[support, config = config_,
             centre = BaseClasses(model).mean(1, /*keepdim=*/true)](
                const Tensor& queries) {
      const Rectified r(support, queries, centre);
      const Tensor apart = SquaredDistances(r.queries, r.queries);
      const int64_t count =
          std::min<int64_t>(config.neighbours(), apart.size(1) - 1);
      const Tensor nearest = std::get<1>(
          apart.where(Identity(apart.size(1), apart).eq(0), INFINITY)
              .topk(count, -1, /*largest=*/false));
      const Tensor graph =
          at::zeros_like(apart).scatter(-1, nearest, config.weight());
      const Tensor unary = -SquaredDistances(r.queries, r.prototypes);
      Tensor logits = unary;
      for (int i = 0; i < 20; ++i)
        logits = unary.baddbmm(graph, logits.softmax(-1));
      return Scored(logits, queries);
    }};
  }

 private:
  void Declare(Initializer& head) const override {
    DeclareBaseClasses(head, features());
  }

  LaplacianShotConfig config_;
};

const RegisteredLearner kBdCspn({
    .kind = "BD_CSPN",
    .about = "Prototypes rectified by the queries (Liu et al., 2020)",
    .make = Make<BdCspn>,
    .transductive = true,
    .trains = false,
    .base_classes = LearnerEntry::kMeans,
});

const RegisteredLearner kLaplacianShot({
    .kind = "LAPLACIANSHOT",
    .about = "Neighbouring queries are made to agree (Ziko et al., 2020)",
    .make = Make<LaplacianShot>,
    .transductive = true,
    .trains = false,
    .base_classes = LearnerEntry::kMeans,
});

}  // namespace
}  // namespace fsl
