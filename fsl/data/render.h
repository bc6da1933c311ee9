// From stored images and their views to a network's input, [B, H, W, 3].
// `input` must have its size set.

#ifndef FSL_DATA_RENDER_H_
#define FSL_DATA_RENDER_H_

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <span>

#include "fsl/data/augment.h"
#include "fsl/data/view_passes.h"
#include "fsl/packs/pack.h"

namespace fsl {

Scaling ScalingOf(const InputConfig& input);

// One image at a time, on the calling thread.
at::Tensor RenderOnHost(const Pack& pack, const InputConfig& input,
                        std::span<const int64_t> images,
                        std::span<const View> views);

// The same by the kernels of view_passes.h, all images at once.
class DeviceRenderer {
 public:
  // Keeps the pack on the device if it has at most `budget` bytes. If not, each
  // call sends the images that it needs.
  DeviceRenderer(Pack pack, at::Device device, int64_t budget);

  at::Tensor Render(const InputConfig& input, std::span<const int64_t> images,
                    std::span<const View> views) const;
  // Throws unless it agrees with RenderOnHost on some strong views.
  void Check(const InputConfig& input) const;

 private:
  Pack pack_;
  at::Device device_;
  at::Tensor resident_;
};

}  // namespace fsl

#endif  // FSL_DATA_RENDER_H_
