// NumPy's arrays, in .npy files and in pickles.

#ifndef FSL_FORMATS_NUMPY_H_
#define FSL_FORMATS_NUMPY_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fsl/formats/pickle.h"

namespace fsl {

inline constexpr size_t kMaxDimensions = 16;

// Little-endian and row-major; `data` has exactly the shape's size.
struct NumpyArray {
  std::string type;  // such as "u1"
  std::vector<int64_t> shape;
  std::string_view data;
};

NumpyArray ReadNpy(std::string_view bytes);

// A NumPy scalar counts too.
bool IsArray(const PyValue& value);
NumpyArray ArrayOf(const PyValue& value);

// Of an array of integers, or of a list of Python's or NumPy's.
std::vector<int64_t> IntegersOf(const PyValue& value);

// A shape or strides.
std::vector<int64_t> Dimensions(const PyValue& tuple);
// Refuses a negative or absurd shape.
int64_t CountElements(std::span<const int64_t> shape);

}  // namespace fsl

#endif  // FSL_FORMATS_NUMPY_H_
