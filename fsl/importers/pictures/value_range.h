// Sensors store 8 to 14 bits in files of 16, so the file's type does not say
// what is black and what is white.

#ifndef FSL_IMPORTERS_PICTURES_VALUE_RANGE_H_
#define FSL_IMPORTERS_PICTURES_VALUE_RANGE_H_

#include <span>
#include <string>
#include <vector>

#include "fsl/packs/pack.h"

namespace fsl {

// Of one picture's values, without the outer thousandths: hot and dead pixels.
ValueRange UsualValues(std::vector<double> values);

// The range of the fewest bits that hold the pictures' usual values, such as 0
// to 4095 or -1024 to 1023; or just those values, if they would fill less than
// a quarter of it. One picture in a hundred may lie outside.
ValueRange CommonRange(std::span<const ValueRange> pictures);

// For the user, of a range that was measured.
std::string DescribeRange(const ValueRange& range);

}  // namespace fsl

#endif  // FSL_IMPORTERS_PICTURES_VALUE_RANGE_H_
