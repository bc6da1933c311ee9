#include <algorithm>
#include <cmath>

#include "fsl/data/image.h"

namespace fsl {
namespace {

template <typename T, typename Visit>
void ForEachPixel(Image<T>& image, const Visit& visit) {
  for (size_t i = 0; i < image.values.size(); i += 3) visit(&image.values[i]);
}

template <typename T>
T Luma(const T* rgb) {
  return T(0.2989) * rgb[0] + T(0.587) * rgb[1] + T(0.114) * rgb[2];
}

template <typename T>
T Clamp(T value) {
  return std::min(std::max(value, T{0}), T{1});
}

// Moves the pixel away from the grey level `anchor`.
template <typename T>
void Blend(T* rgb, T anchor, T factor) {
  for (int c = 0; c < 3; ++c) {
    rgb[c] = Clamp(factor * rgb[c] + (1 - factor) * anchor);
  }
}

}  // namespace

template <typename T>
Image<T> AdjustBrightness(Image<T> image, double factor) {
  ForEachPixel(image, [&](T* rgb) { Blend<T>(rgb, 0, factor); });
  return image;
}

template <typename T>
Image<T> AdjustContrast(Image<T> image, double factor) {
  double total = 0;
  ForEachPixel(image, [&](T* rgb) { total += Luma(rgb); });
  const T mean = total / (image.height * image.width);
  ForEachPixel(image, [&](T* rgb) { Blend<T>(rgb, mean, factor); });
  return image;
}

template <typename T>
Image<T> AdjustSaturation(Image<T> image, double factor) {
  ForEachPixel(image, [&](T* rgb) { Blend<T>(rgb, Luma(rgb), factor); });
  return image;
}

template <typename T>
Image<T> AdjustHue(Image<T> image, double turn) {
  // Hues are in sixths of the circle, and kept positive.
  const T shift = 6 * (turn - std::floor(turn)) + 6;
  ForEachPixel(image, [&](T* rgb) {
    const T high = std::max({rgb[0], rgb[1], rgb[2]});
    const T chroma = high - std::min({rgb[0], rgb[1], rgb[2]});
    if (chroma == 0) return;
    const int top = high == rgb[0] ? 0 : high == rgb[1] ? 1 : 2;
    const T hue =
        2 * top + (rgb[(top + 1) % 3] - rgb[(top + 2) % 3]) / chroma + shift;
    for (int c = 0; c < 3; ++c) {
      T k = hue + (5 - 2 * c);
      k -= 6 * static_cast<int>(k / 6);
      rgb[c] = high - chroma * Clamp(std::min(k, 4 - k));
    }
  });
  return image;
}

template <typename T>
Image<T> Grey(Image<T> image) {
  ForEachPixel(image, [](T* rgb) { std::fill_n(rgb, 3, Luma(rgb)); });
  return image;
}

template Image<float> AdjustBrightness(Image<float>, double);
template Image<double> AdjustBrightness(Image<double>, double);
template Image<float> AdjustContrast(Image<float>, double);
template Image<double> AdjustContrast(Image<double>, double);
template Image<float> AdjustSaturation(Image<float>, double);
template Image<double> AdjustSaturation(Image<double>, double);
template Image<float> AdjustHue(Image<float>, double);
template Image<double> AdjustHue(Image<double>, double);
template Image<float> Grey(Image<float>);
template Image<double> Grey(Image<double>);

}  // namespace fsl
