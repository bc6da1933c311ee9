#include <algorithm>

#include "fsl/data/image.h"

namespace fsl {
namespace {

template <typename T, typename Visit>
void ForEachPixel(Image<T>& image, const Visit& visit) {
  for (size_t i = 0; i < image.values.size(); i += 3) visit(&image.values[i]);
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
  ForEachPixel(image, [&](T* rgb) { TurnHue(rgb, turn); });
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
