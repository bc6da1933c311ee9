// Picture files outside any pack, read a few at a time.

#ifndef FSL_IMPORTERS_LOOSE_PICTURES_H_
#define FSL_IMPORTERS_LOOSE_PICTURES_H_

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/importers/squares.h"
#include "fsl/packs/pack.h"

namespace fsl {

class LoosePictures {
 public:
  // At least two classes, and at most `limit` pictures.
  static absl::StatusOr<LoosePictures> InClassFolders(
      const std::filesystem::path& folder, int64_t limit);
  // One picture, or all below a folder in the order of their paths.
  static absl::StatusOr<LoosePictures> Below(const std::filesystem::path& path);

  int64_t size() const { return std::ssize(items_); }
  const std::vector<PackClass>& classes() const { return classes_; }
  // Its path below the folder.
  std::string File(int64_t picture) const {
    return items_[picture].NameIn(listing_->root);
  }

  // Comes before the two below.
  void Use(const SquareRecipe& recipe) {
    loader_ = std::make_unique<SquareLoader>(*listing_, recipe);
  }
  std::vector<absl::StatusOr<Square>> Read(std::span<const int64_t> pictures);
  // Absent until a picture has needed one.
  std::optional<ValueRange> range() const {
    return loader_->recipe().decoding.range;
  }

 private:
  explicit LoosePictures(Listing listing);

  std::unique_ptr<Listing> listing_;
  std::vector<PackClass> classes_;
  std::vector<Item> items_;
  std::unique_ptr<SquareLoader> loader_;
};

}  // namespace fsl

#endif  // FSL_IMPORTERS_LOOSE_PICTURES_H_
