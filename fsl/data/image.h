// Operations on RGB images with values in [0, 1], defined as torchvision's are.
// T is float, or double for tests.

#ifndef FSL_DATA_IMAGE_H_
#define FSL_DATA_IMAGE_H_

#include <vector>

#include "fsl/data/pixel.h"

namespace fsl {

template <typename T>
struct Image {
  Image(int height, int width)
      : height(height), width(width), values(3 * height * width) {}

  T* Pixel(int y, int x) { return &values[3 * (y * width + x)]; }
  const T* Pixel(int y, int x) const { return &values[3 * (y * width + x)]; }

  int height;
  int width;
  std::vector<T> values;  // [height, width, 3]
};

// Black where the box leaves the image.
template <typename T>
Image<T> Crop(const Image<T>& image, const Box& box);
// Bilinear and antialiased.
template <typename T>
Image<T> Resize(const Image<T>& image, int height, int width);
// Gaussian, 2 ceil(3 sigma) + 1 wide, with reflected borders.
template <typename T>
Image<T> Blur(const Image<T>& image, double sigma);
template <typename T>
Image<T> Flip(Image<T> image);

// A factor of 1 changes nothing.
template <typename T>
Image<T> AdjustBrightness(Image<T> image, double factor);
template <typename T>
Image<T> AdjustContrast(Image<T> image, double factor);
template <typename T>
Image<T> AdjustSaturation(Image<T> image, double factor);
// `turn` is a share of the colour circle.
template <typename T>
Image<T> AdjustHue(Image<T> image, double turn);
template <typename T>
Image<T> Grey(Image<T> image);

}  // namespace fsl

#endif  // FSL_DATA_IMAGE_H_
