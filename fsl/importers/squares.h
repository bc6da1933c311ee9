#ifndef FSL_IMPORTERS_SQUARES_H_
#define FSL_IMPORTERS_SQUARES_H_

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/importers/layouts/listing.h"
#include "fsl/importers/pictures/decode.h"
#include "fsl/importers/pictures/resize.h"

namespace fsl {

struct SquareRecipe {
  int size = 0;
  Decoding decoding;
  int ready_made_size = 0;     // see ChooseResizeRule
  std::vector<Framing> views;  // in place of that rule
};

struct Square {
  std::vector<uint8_t> pixels;  // of each view in turn
  ResizeRule rule;
  int source_side;  // the shorter one
};

// Decodes, crops and resizes on all cores. Pictures of more than 8 bits share
// one range: the recipe's, or else that of all such pictures in `whole`.
class SquareLoader {
 public:
  SquareLoader(const Listing& whole, SquareRecipe recipe);

  std::vector<absl::StatusOr<Square>> Load(std::span<const Item> items);

  // Its range is absent until a picture has needed it.
  const SquareRecipe& recipe() const { return recipe_; }

 private:
  const Listing& whole_;
  SquareRecipe recipe_;
  std::optional<ValueRange> given_;
  bool has_sought_range_ = false;
};

}  // namespace fsl

#endif  // FSL_IMPORTERS_SQUARES_H_
