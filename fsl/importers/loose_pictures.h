// Pictures that are read into memory, upright and resized as an import would.

#ifndef FSL_IMPORTERS_LOOSE_PICTURES_H_
#define FSL_IMPORTERS_LOOSE_PICTURES_H_

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/packs/pack.h"

namespace fsl {

// A folder of class folders, with at most `limit` pictures. All are test
// classes.
absl::StatusOr<Pack> ReadExamples(const std::filesystem::path& folder, int size,
                                  int64_t limit);

struct LoosePictures {
  Pack pack;
  std::vector<std::string> names;  // each image's path below the folder
};

// One picture, or all under a folder.
absl::StatusOr<LoosePictures> ReadLoosePictures(
    const std::filesystem::path& path, int size);

}  // namespace fsl

#endif  // FSL_IMPORTERS_LOOSE_PICTURES_H_
