#ifndef FSL_IMPORTERS_IMPORT_H_
#define FSL_IMPORTERS_IMPORT_H_

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/packs/pack.h"

namespace fsl {

struct ImportOptions {
  std::filesystem::path source;
  std::filesystem::path data_dir;
  std::string name;
  int size = 84;
  uint64_t split_seed = 0;
  bool overwrite = false;
  std::string split;  // see SplitClasses
  std::filesystem::path
      pictures;  // where listed files lie, if not in the source
  bool crop_to_boxes = false;
  std::optional<bool> bgr;  // of arrays; by default, as their form usually is
  std::string file_column, label_column;  // by default they are worked out
  bool ignore_tables = false;
  std::string encoding;             // of the names in archives, if not UTF-8
  std::vector<int> bands;           // see Decoding
  std::optional<ValueRange> range;  // see SquareLoader
  bool skip_broken = false;
  int min_images = 1;  // a class with fewer is left out
  // Both are called from the caller's thread. Notes say what was found and
  // decided; progress counts images.
  std::function<void(const std::string&)> note = [](const std::string&) {};
  std::function<void(int64_t done, int64_t total)> progress = [](int64_t,
                                                                 int64_t) {};
};

// The pack's file, if the name and the numbers are sound and it may be written.
absl::StatusOr<std::filesystem::path> CheckDestination(
    const ImportOptions& options);

// Works out the source's form, decodes it on all cores and stores it under
// `name`. It holds one class in memory at a time and never changes the source.
// On an error, which names the broken files together, nothing is stored and an
// existing data set stays as it was.
absl::StatusOr<Pack> ImportDataset(const ImportOptions& options);

}  // namespace fsl

#endif  // FSL_IMPORTERS_IMPORT_H_
