#include "fsl/eval/visualizations.h"

#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/stack.h>
#include <c10/core/GradMode.h>

#include <vector>

#include "fsl/eval/grad_cam.h"
#include "fsl/eval/tsne.h"

namespace fsl {
namespace {

using at::Tensor;

Array ToArray(const Tensor& tensor) {
  const Tensor x = tensor.cpu().to(at::kDouble).contiguous();
  return {x.sizes().vec(),
          {x.data_ptr<double>(), x.data_ptr<double>() + x.numel()}};
}

}  // namespace

Arrays GradCamArrays(const TestEpisodes& test, const Loader& loader,
                     int episodes) {
  if (episodes == 0) return {};
  const c10::NoGradGuard no_gradients;
  std::vector<Tensor> pixels, heat, correct;
  for (int i = 0; i < episodes; ++i) {
    const Draw draw = test.At(i);
    const int64_t count = std::ssize(draw.query);
    const auto first_of_each = [&](const Tensor& x) {
      return x.slice(0, 0, count, count / draw.ways);
    };
    const Classifier classifier = test.Fit(i);
    const Tensor queries = test.Encoded(draw.query);
    const Tensor labels = loader.Labels(draw.ways, count);
    pixels.push_back(first_of_each(loader.Pixels(draw.query)));
    heat.push_back(first_of_each(GradCam(classifier, queries, labels)));
    correct.push_back(first_of_each(
        classifier.predict(queries).logits[0].argmax(-1).eq(labels)));
  }
  return {{"grad_cam/pixels",
           ToArray((255 * at::cat(pixels)).round().clamp(0, 255))},
          {"grad_cam/heat", ToArray((255 * at::cat(heat)).round())},
          {"grad_cam/correct", ToArray(at::cat(correct))}};
}

Arrays TsneArrays(const TestEpisodes& test, const Loader& loader,
                  int episodes) {
  if (episodes == 0) return {};
  const c10::NoGradGuard no_gradients;
  std::vector<Tensor> points;
  for (int i = 0; i < episodes; ++i) {
    const Draw draw = test.At(i);
    const int64_t supports = std::ssize(draw.support);
    const Tensor features =
        test.Fit(i)
            .predict(at::cat(
                {test.Encoded(draw.support), test.Encoded(draw.query)}, 1))
            .features[0];
    const Tensor labels =
        at::cat({loader.Labels(draw.ways, supports),
                 loader.Labels(draw.ways, std::ssize(draw.query))});
    points.push_back(
        at::cat({Tsne(features, RandomKey(i)), labels.cpu().unsqueeze(1),
                 at::arange(labels.size(0)).lt(supports).unsqueeze(1)},
                1));
  }
  return {{"tsne/points", ToArray(at::stack(points))}};
}

}  // namespace fsl
