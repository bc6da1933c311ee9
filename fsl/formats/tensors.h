// Named tensors in PyTorch's files and in safetensors.

#ifndef FSL_FORMATS_TENSORS_H_
#define FSL_FORMATS_TENSORS_H_

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"

namespace fsl {

inline constexpr int64_t kMaxTensorBytes = int64_t{4} << 30;

enum class FloatType : uint8_t { kDouble, kFloat, kHalf, kBrain };

// Strides and offset count elements. Without strides it is row-major.
struct StoredTensor {
  FloatType type;
  std::string_view storage;
  std::vector<int64_t> shape, strides;
  int64_t offset = 0;
};

struct Floats {
  std::vector<int64_t> shape;
  std::vector<float> values;  // row-major
};

struct TensorFile {
  void Add(const std::string& name, const StoredTensor& stored);

  std::map<std::string, Floats> tensors;
  std::map<std::string, std::string> metadata;
  std::string entry;  // of a PyTorch file, unless the tensors are at its top
  int64_t bytes = 0;
};

// Whether a tensor's name shows that its state dict is the one sought.
using Sign = bool (*)(std::string_view name);

// The floating-point tensors of either format. Both throw FormatError. Of a
// PyTorch file's state dicts they take one with the sign, then one in an entry
// of a usual name, then the longest.
TensorFile ParseTensors(std::string_view bytes, Sign sign = nullptr);
TensorFile ParseTorch(std::string_view bytes, Sign sign);

absl::Status WriteSafetensors(const TensorFile& file,
                              const std::filesystem::path& path);

}  // namespace fsl

#endif  // FSL_FORMATS_TENSORS_H_
