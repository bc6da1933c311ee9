#include "fsl/workflows/picture_encoder.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/tensor.h>
#include <c10/core/GradMode.h>

#include "fsl/data/loader.h"
#include "fsl/run/jobs.h"

namespace fsl {

std::vector<int64_t> Places(int64_t first, int64_t end, int64_t step) {
  std::vector<int64_t> numbers;
  for (int64_t i = first; i < end; i += step) numbers.push_back(i);
  return numbers;
}

PictureEncoder::PictureEncoder(const LoadedModel& loaded, bool two_views,
                               at::Device device)
    : input_(loaded.config.input()),
      size_(std::max(input_.size(), input_.resize_to())),
      learner_(LearnerOf(loaded.config)),
      model_(Map(loaded.checkpoint.model,
                 [&](const at::Tensor& t) { return t.to(device); })),
      context_{.step = loaded.checkpoint.step},
      device_(device) {
  const PhotoConfig& photo = input_.photo();
  if (photo.rule() == PhotoConfig::AS_IMPORTED) return;
  views_ = {{static_cast<int>(size_ / photo.share() + 1e-9),
             photo.rule() == PhotoConfig::STRETCH, photo.bicubic(),
             photo.rounds_down()}};
  if (two_views)
    views_.push_back({.outer = size_,
                      .stretches = true,
                      .bicubic = photo.bicubic(),
                      .mirrors = true});
}

SquareRecipe PictureEncoder::Recipe(const Decoding& decoding) const {
  return {.size = size_, .decoding = decoding, .views = views_};
}

at::Tensor PictureEncoder::Encode(std::span<const Square> squares) const {
  constexpr size_t kPictures = 16;
  const c10::NoGradGuard no_gradients;
  std::vector<at::Tensor> parts;
  for (size_t first = 0; first < squares.size(); first += kPictures) {
    const auto pixels = std::make_shared<std::vector<uint8_t>>();
    for (const Square& square :
         squares.subspan(first, std::min(kPictures, squares.size() - first)))
      pixels->insert(pixels->end(), square.pixels.begin(), square.pixels.end());
    const int64_t count = std::ssize(*pixels) / ImageBytes(size_);
    const Pack pack({.size = size_, .classes = {{"", Split::kTest, 0, count}}},
                    {pixels, pixels->data()});
    const at::Tensor images = Loader(pack, Split::kTest, input_, at::kCPU)
                                  .Images(Places(0, count))
                                  .to(device_);
    const at::Tensor encoded =
        learner_->Encode(model_, images.unsqueeze(0), context_).values;
    parts.push_back(views_.size() == 2
                        ? UnitLength(encoded).unflatten(1, {-1, 2}).sum(2)
                        : encoded);
  }
  return at::cat(parts, 1);
}

std::string PictureEncoder::Thumbnail(const Square& square) const {
  constexpr int kSide = 128;
  const RgbImage first{
      size_,
      size_,
      {square.pixels.begin(), square.pixels.begin() + ImageBytes(size_)}};
  return EncodePicture(
      ApplyResizeRule(first, ResizeRule::kWhole, std::min(size_, kSide)),
      ".jpg[Q=70,keep=none]");
}

Classifier PictureEncoder::Fit(const at::Tensor& encoded,
                               std::span<const int64_t> labels,
                               int64_t ways) const {
  return learner_->Fit(
      model_,
      {encoded,
       at::tensor(at::IntArrayRef(labels.data(), labels.size())).to(device_),
       ways},
      context_);
}

}  // namespace fsl
