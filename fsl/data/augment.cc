#include "fsl/data/augment.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace fsl {
namespace {

// torchvision's RandomResizedCrop, with its aspect ratios of 3/4 to 4/3.
Box DrawCrop(const AugmentConfig& config, int side, RandomStream random) {
  for (int attempt = 0; attempt < 10; ++attempt) {
    const double area =
        side * side *
        random.Uniform(config.min_crop_area(), config.max_crop_area());
    const double ratio = std::pow(4.0 / 3, random.Uniform(-1, 1));
    const int width = std::lround(std::sqrt(area * ratio));
    const int height = std::lround(std::sqrt(area / ratio));
    if (std::min(width, height) < 1 || std::max(width, height) > side) continue;
    const int top = random.Below(side - height + 1);
    const int left = random.Below(side - width + 1);
    return {top, left, height, width};
  }
  return {0, 0, side, side};
}

std::vector<Jitter> DrawJitter(const AugmentConfig& config,
                               RandomStream random) {
  if (!random.Bernoulli(config.jitter_probability())) return {};
  const std::array strengths = {config.brightness(), config.contrast(),
                                config.saturation(), config.hue()};
  std::vector<Jitter> jitter;
  for (const int64_t kind : random.Choose(4, 4)) {
    const double v = strengths[kind];
    const double amount = kind == Jitter::kHue
                              ? random.Uniform(-v, v)
                              : random.Uniform(std::max(1 - v, 0.0), 1 + v);
    if (v > 0) jitter.push_back({static_cast<Jitter::Kind>(kind), amount});
  }
  return jitter;
}

}  // namespace

View DrawView(const AugmentConfig& config, int stored, RandomKey key) {
  const auto stream = [&](const char* name) {
    return RandomStream(key.Fork(name));
  };
  View view;
  if (config.min_crop_area() < 1) {
    view.crop = DrawCrop(config, stored, stream("crop"));
  }
  RandomStream shift = stream("shift");
  view.shift_down = shift.Below(2 * config.shift() + 1) - config.shift();
  view.shift_right = shift.Below(2 * config.shift() + 1) - config.shift();
  view.jitter = DrawJitter(config, stream("jitter"));
  view.grey = stream("grey").Bernoulli(config.grey_probability());
  if (RandomStream blur = stream("blur");
      blur.Bernoulli(config.blur_probability())) {
    view.blur_sigma =
        blur.Uniform(config.min_blur_sigma(), config.max_blur_sigma());
  }
  view.flip = stream("flip").Bernoulli(config.flip_probability());
  return view;
}

Centring CentringOf(const InputConfig& input) {
  const int outer = std::max(input.resize_to(), input.size());
  // Halves round to even, as in torchvision.
  return {outer, static_cast<int>(std::lrint((outer - input.size()) / 2.0))};
}

template <typename T>
Image<T> ApplyView(const View& view, const InputConfig& input, Image<T> image) {
  const int size = input.size();
  if (view.crop) {
    image = Resize(Crop(image, *view.crop), size, size);
  } else if (const auto [outer, margin] = CentringOf(input);
             outer != size || image.height != size) {
    image = Crop(Resize(image, outer, outer), {margin, margin, size, size});
  }
  if (view.shift_down != 0 || view.shift_right != 0) {
    image = Crop(image, {-view.shift_down, -view.shift_right, size, size});
  }
  constexpr std::array kAdjust = {AdjustBrightness<T>, AdjustContrast<T>,
                                  AdjustSaturation<T>, AdjustHue<T>};
  for (const Jitter& jitter : view.jitter) {
    image = kAdjust[jitter.kind](std::move(image), jitter.amount);
  }
  if (view.grey) image = Grey(std::move(image));
  if (view.blur_sigma > 0) image = Blur(image, view.blur_sigma);
  if (view.flip) image = Flip(std::move(image));
  return image;
}

template Image<float> ApplyView(const View&, const InputConfig&, Image<float>);
template Image<double> ApplyView(const View&, const InputConfig&,
                                 Image<double>);

}  // namespace fsl
