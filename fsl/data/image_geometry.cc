#include <algorithm>

#include "fsl/data/image.h"

namespace fsl {
namespace {

// One output line as a weighted sum of input lines.
struct Tap {
  int line;
  double weight;
};
using Filter = std::vector<std::vector<Tap>>;

// taps_of(line, tap) calls tap(input line, weight) for each of an output line.
template <typename TapsOf>
Filter MakeFilter(int lines, const TapsOf& taps_of) {
  Filter filter(lines);
  for (int i = 0; i < lines; ++i) {
    double total = 0;
    taps_of(i, [&](int line, double weight) {
      filter[i].push_back({line, weight});
      total += weight;
    });
    for (Tap& tap : filter[i]) tap.weight /= total;
  }
  return filter;
}

Filter Triangle(int from, int to) {
  return MakeFilter(to,
                    [&](int i, auto tap) { TriangleTaps(from, to, i, tap); });
}

Filter Gaussian(int size, double sigma) {
  return MakeFilter(
      size, [&](int i, auto tap) { GaussianTaps(size, sigma, i, tap); });
}

// Filters vertically and transposes, so two calls filter both axes.
template <typename T>
Image<T> FilterAndTranspose(const Image<T>& image, const Filter& filter) {
  Image<T> result(image.width, static_cast<int>(filter.size()));
  std::vector<T> line(3 * image.width);
  for (int y = 0; y < result.width; ++y) {
    std::ranges::fill(line, 0);
    for (const Tap& tap : filter[y]) {
      const T* from = image.Pixel(tap.line, 0);
      const T weight = tap.weight;
#pragma omp simd
      for (size_t i = 0; i < line.size(); ++i) line[i] += weight * from[i];
    }
    for (int x = 0; x < image.width; ++x) {
      for (int c = 0; c < 3; ++c) result.Pixel(x, y)[c] = line[3 * x + c];
    }
  }
  return result;
}

}  // namespace

template <typename T>
Image<T> Crop(const Image<T>& image, const Box& box) {
  Image<T> result(box.height, box.width);
  const int left = std::max(box.left, 0);
  const int right = std::min(box.left + box.width, image.width);
  const int bottom = std::min(box.top + box.height, image.height);
  for (int y = std::max(box.top, 0); y < bottom && left < right; ++y) {
    std::copy_n(image.Pixel(y, left), 3 * (right - left),
                result.Pixel(y - box.top, left - box.left));
  }
  return result;
}

template <typename T>
Image<T> Resize(const Image<T>& image, int height, int width) {
  if (height == image.height && width == image.width) return image;
  return FilterAndTranspose(
      FilterAndTranspose(image, Triangle(image.height, height)),
      Triangle(image.width, width));
}

template <typename T>
Image<T> Blur(const Image<T>& image, double sigma) {
  if (sigma == 0) return image;
  return FilterAndTranspose(
      FilterAndTranspose(image, Gaussian(image.height, sigma)),
      Gaussian(image.width, sigma));
}

template <typename T>
Image<T> Flip(Image<T> image) {
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width / 2; ++x) {
      T* pixel = image.Pixel(y, x);
      std::swap_ranges(pixel, pixel + 3, image.Pixel(y, image.width - 1 - x));
    }
  }
  return image;
}

template Image<float> Crop(const Image<float>&, const Box&);
template Image<double> Crop(const Image<double>&, const Box&);
template Image<float> Resize(const Image<float>&, int, int);
template Image<double> Resize(const Image<double>&, int, int);
template Image<float> Blur(const Image<float>&, double);
template Image<double> Blur(const Image<double>&, double);
template Image<float> Flip(Image<float>);
template Image<double> Flip(Image<double>);

}  // namespace fsl
