// From picture files to a model's features.

#ifndef FSL_WORKFLOWS_PICTURE_ENCODER_H_
#define FSL_WORKFLOWS_PICTURE_ENCODER_H_

#include <span>
#include <vector>

#include "fsl/importers/loose_pictures.h"
#include "fsl/learners/learner.h"
#include "fsl/workflows/loaded_model.h"

namespace fsl {

// first, first + step, ..., below `end`.
std::vector<int64_t> Places(int64_t first, int64_t end, int64_t step = 1);

class PictureEncoder {
 public:
  // With `two_views`, a model that states its own resizing also sees each
  // picture whole and mirrored, and the two unit features are added.
  PictureEncoder(const LoadedModel& loaded, bool two_views, at::Device device);

  SquareRecipe Recipe(const Decoding& decoding) const;
  // [1, B, ...], as the learner encodes them.
  at::Tensor Encode(std::span<const Square> squares) const;
  // A small JPEG of the first view.
  std::string Thumbnail(const Square& square) const;

  // For encoded supports [1, S, ...].
  Classifier Fit(const at::Tensor& encoded, std::span<const int64_t> labels,
                 int64_t ways) const;

 private:
  InputConfig input_;
  std::vector<Framing> views_;
  int size_;  // of a square
  std::shared_ptr<const Learner> learner_;
  Model model_;
  Context context_;
  at::Device device_;
};

}  // namespace fsl

#endif  // FSL_WORKFLOWS_PICTURE_ENCODER_H_
