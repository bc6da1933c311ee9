#include "fsl/data/view_passes.h"

#include "fsl/kernels/launch.h"

namespace fsl {
namespace {

// A weighted mean of pixels.
struct Mixture {
  template <typename T>
  FSL_PORTABLE void Add(const T* pixel, float weight) {
    for (int c = 0; c < 3; ++c) sum[c] += weight * pixel[c];
    total += weight;
  }
  FSL_PORTABLE float operator[](int c) const { return sum[c] / total; }

  float sum[3] = {}, total = 0;
};

FSL_PORTABLE float* PixelOf(const ViewBatch& b, float* images, int64_t view,
                            int64_t pixel) {
  return images + 3 * (view * b.size * b.size + pixel);
}

// The crop, the resizing and the shift.
FSL_PORTABLE void Sample(const ViewBatch& b, const ViewPlan& p, int y, int x,
                         float* rgb) {
  y -= p.shift_down;
  x -= p.shift_right;
  rgb[0] = rgb[1] = rgb[2] = 0;
  if (y < 0 || y >= b.size || x < 0 || x >= b.size) return;
  Mixture mixture;
  TriangleTaps(p.box.height, p.outer, y + p.margin, [&](int row, double down) {
    const int64_t line = (p.image * b.stored + p.box.top + row) * b.stored;
    TriangleTaps(p.box.width, p.outer, x + p.margin,
                 [&](int column, double across) {
                   mixture.Add(b.pixels + 3 * (line + p.box.left + column),
                               down * across);
                 });
  });
  for (int c = 0; c < 3; ++c) rgb[c] = mixture[c] / 255;
}

// Contrast needs the whole image's mean, and so divides the jitter in two.
FSL_PORTABLE int JittersBeforeContrast(const ViewPlan& p) {
  int i = 0;
  while (i < p.jitters && p.jitter[i].kind != Jitter::kContrast) ++i;
  return i;
}

FSL_PORTABLE void Adjust(const Jitter& jitter, float mean, float* rgb) {
  if (jitter.kind == Jitter::kHue) return TurnHue(rgb, jitter.amount);
  const float anchor = jitter.kind == Jitter::kBrightness ? 0
                       : jitter.kind == Jitter::kContrast ? mean
                                                          : Luma(rgb);
  Blend<float>(rgb, anchor, jitter.amount);
}

// Blurs along the axis whose pixels are `stride` apart, at its place `i`.
FSL_PORTABLE Mixture Blurred(const ViewBatch& b, double sigma,
                             const float* pixel, int i, int stride) {
  Mixture mixture;
  GaussianTaps(b.size, sigma, i, [&](int j, double weight) {
    mixture.Add(pixel + 3 * (j - i) * stride, weight);
  });
  return mixture;
}

}  // namespace

template <typename Where>
void RenderViews(Where where, ViewBatch b) {
  const Count views{b.count};
  const int area = b.size * b.size;

  ForEach(where, views, area, [=] FSL_KERNEL(int64_t view, int pixel) {
    const ViewPlan& p = b.plans[view];
    float* rgb = PixelOf(b, b.out, view, pixel);
    Sample(b, p, pixel / b.size, pixel % b.size, rgb);
    for (int i = 0; i < JittersBeforeContrast(p); ++i)
      Adjust(p.jitter[i], 0, rgb);
  });

  ForEach(where, views, b.size, [=] FSL_KERNEL(int64_t view, int x) {
    float column = 0;
    for (int y = 0; y < b.size; ++y)
      column += Luma(PixelOf(b, b.out, view, y * b.size + x));
    b.scratch[view * b.size + x] = column;
  });

  ForEach(where, views, area, [=] FSL_KERNEL(int64_t view, int pixel) {
    const ViewPlan& p = b.plans[view];
    float* rgb = PixelOf(b, b.out, view, pixel);
    const int first = JittersBeforeContrast(p);
    float total = 0;
    for (int x = 0; first < p.jitters && x < b.size; ++x)
      total += b.scratch[view * b.size + x];
    for (int i = first; i < p.jitters; ++i)
      Adjust(p.jitter[i], total / area, rgb);
    if (p.grey) rgb[0] = rgb[1] = rgb[2] = Luma(rgb);
  });

  ForEach(where, views, area, [=] FSL_KERNEL(int64_t view, int pixel) {
    const Mixture rgb =
        Blurred(b, b.plans[view].blur_sigma, PixelOf(b, b.out, view, pixel),
                pixel / b.size, b.size);
    for (int c = 0; c < 3; ++c) PixelOf(b, b.scratch, view, pixel)[c] = rgb[c];
  });

  ForEach(where, views, area, [=] FSL_KERNEL(int64_t view, int pixel) {
    const ViewPlan& p = b.plans[view];
    const int x = pixel % b.size;
    const Mixture rgb =
        Blurred(b, p.blur_sigma, PixelOf(b, b.scratch, view, pixel), x, 1);
    float* out =
        PixelOf(b, b.out, view, p.flip ? pixel + b.size - 1 - 2 * x : pixel);
    const Scaling& s = b.scaling;
    for (int c = 0; c < 3; ++c)
      out[c] = s.gain[c] * rgb[s.bgr ? 2 - c : c] + s.offset[c];
  });
}

template void RenderViews(Target, ViewBatch);

}  // namespace fsl
