#include "fsl/eval/grad_cam.h"

#include <ATen/ops/upsample_bilinear2d.h>
#include <c10/core/GradMode.h>

namespace fsl {

using at::Tensor;

Tensor GradCam(const Classifier& classifier, const Tensor& queries,
               const Tensor& labels) {
  const c10::AutoGradMode with_gradients(true);
  const Prediction p = classifier.predict(queries.detach().requires_grad_());
  // A query's logit depends on its own last maps alone, so one pass serves all.
  const Tensor chosen = p.logits[0].gather(1, labels.unsqueeze(1)).sum();
  const int64_t first = p.maps.size(1) - queries.size(1);
  const Tensor a = p.maps.detach()[0].slice(0, first);  // [Q, C, s, s]
  const Tensor g =
      Gradient(chosen, {{"maps", p.maps}}).at("maps")[0].slice(0, first);

  const Tensor total = a.sum({2, 3}, /*keepdim=*/true);
  const Tensor alpha = g.square() / (2 * g.square() + total * g.pow(3) + 1e-6);
  const Tensor weights =
      (alpha * g).where(g.gt(0), 0).sum({2, 3}, /*keepdim=*/true);
  Tensor heat = (weights * a).sum(1, /*keepdim=*/true).relu();
  heat = heat - heat.amin({2, 3}, /*keepdim=*/true);
  heat = heat / heat.amax({2, 3}, /*keepdim=*/true).clamp_min(1e-30);
  return at::upsample_bilinear2d(heat, {queries.size(2), queries.size(3)},
                                 /*align_corners=*/false)
      .squeeze(1);
}

}  // namespace fsl
