// Data sets by name: the built-in "demo", its variants "demo_shifted_ANY", and
// NAME.pack in a data folder.

#ifndef FSL_PACKS_CATALOG_H_
#define FSL_PACKS_CATALOG_H_

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/packs/pack.h"

namespace fsl {

inline constexpr char kDemoDataset[] = "demo";

// A missing data set is kNotFound, with the command that imports it and the
// names that exist. Refuses a pack whose content does not have its fingerprint.
// A process generates, or maps and checks, each data set once.
absl::StatusOr<Pack> OpenDataset(const std::filesystem::path& data_dir,
                                 const std::string& name);

// The same without reading the pixels, for those who need only info().
absl::StatusOr<Pack> PeekDataset(const std::filesystem::path& data_dir,
                                 const std::string& name);

// "demo", then the imported names in order. The folder need not exist.
std::vector<std::string> DatasetNames(const std::filesystem::path& data_dir);

// The file of an imported data set, whether or not it exists. Refuses a
// built-in name, and a name that is not safe in a path, a shell command and a
// list of flags.
absl::StatusOr<std::filesystem::path> DatasetPath(
    const std::filesystem::path& data_dir, const std::string& name);

}  // namespace fsl

#endif  // FSL_PACKS_CATALOG_H_
