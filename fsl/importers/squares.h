#ifndef FSL_IMPORTERS_SQUARES_H_
#define FSL_IMPORTERS_SQUARES_H_

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/importers/decode.h"
#include "fsl/importers/listing.h"
#include "fsl/importers/resize.h"

namespace fsl {

struct SquareRecipe {
  int size = 0;
  Orientation orientation = Orientation::kUpright;
  int ready_made_size = 0;  // see ChooseResizeRule
};

struct Square {
  std::vector<uint8_t> pixels;
  ResizeRule rule;
  int source_side;  // the shorter one
};

// Decodes, crops and resizes on all cores.
std::vector<absl::StatusOr<Square>> LoadSquares(std::span<const Item> items,
                                                const SquareRecipe& recipe);

}  // namespace fsl

#endif  // FSL_IMPORTERS_SQUARES_H_
