// From tensors to the arguments of a kernel.

#ifndef FSL_KERNELS_DISPATCH_H_
#define FSL_KERNELS_DISPATCH_H_

#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>

#include "fsl/kernels/gpu.h"
#include "fsl/kernels/portable.h"

namespace fsl {

// Calls launch(Cpu) or launch(Cuda).
template <typename Launch>
void OnDevice([[maybe_unused]] at::Device device, const Launch& launch) {
#ifdef FSL_CUDA
  if (device.is_cuda()) return LaunchOnGpu(device, launch);
#endif
  launch(Cpu());
}

// Calls body(T()) with the type that stores the tensor's entries.
template <typename Body>
void WithStoredType(const at::Tensor& tensor, const Body& body) {
  const at::ScalarType type = tensor.scalar_type();
  if (type == at::kDouble) return body(double{});
  if (type == at::kBFloat16) return body(Bfloat16{});
  TORCH_CHECK(type == at::kFloat, "no kernel takes ", type);
  body(float{});
}

// Null if the tensor is undefined.
template <typename T>
T* Data(const at::Tensor& tensor) {
  return tensor.defined() ? static_cast<T*>(tensor.data_ptr()) : nullptr;
}

inline at::Tensor ChannelsLast(const at::Tensor& maps) {
  return maps.contiguous(at::MemoryFormat::ChannelsLast);
}

inline at::Tensor EmptyMaps(const at::Tensor& like, at::IntArrayRef shape) {
  return at::empty(shape, like.options(), at::MemoryFormat::ChannelsLast);
}

}  // namespace fsl

#endif  // FSL_KERNELS_DISPATCH_H_
