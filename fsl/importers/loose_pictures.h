// Pictures that are read into memory, upright and resized as an import would.

#ifndef FSL_IMPORTERS_LOOSE_PICTURES_H_
#define FSL_IMPORTERS_LOOSE_PICTURES_H_

#include <cstdint>
#include <filesystem>

#include "absl/status/statusor.h"
#include "fsl/importers/squares.h"
#include "fsl/packs/pack.h"

namespace fsl {

struct LoosePictures {
  Pack examples;  // all in test classes
  Pack queries;   // their files are the paths below the folder
};

// `examples` is a folder of class folders, with at most `limit` pictures.
// `queries` is one picture, or a folder of them. They share the range of the
// examples, unless only queries need one.
absl::StatusOr<LoosePictures> ReadLoosePictures(
    const std::filesystem::path& examples, int64_t limit,
    const std::filesystem::path& queries, SquareRecipe recipe);

}  // namespace fsl

#endif  // FSL_IMPORTERS_LOOSE_PICTURES_H_
