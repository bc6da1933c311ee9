// What the names of a source's pickles say.

#ifndef FSL_IMPORTERS_LAYOUTS_PICKLE_NAMES_H_
#define FSL_IMPORTERS_LAYOUTS_PICKLE_NAMES_H_

#include <filesystem>
#include <optional>
#include <string>

#include "fsl/importers/layouts/listing.h"
#include "fsl/importers/layouts/tree.h"

namespace fsl {

// The benchmark that files of such a name hold, or nothing.
std::string Family(const std::filesystem::path& file);

// Of a pickle with labels. MetaOptNet's train_phase_val and train_phase_test
// are more images of the training classes, which the benchmark leaves out.
std::optional<Split> SplitOfFile(const std::filesystem::path& file);

std::optional<std::filesystem::path> CifarFolder(const Tree& tree);

bool HasPickles(const Tree& tree);

}  // namespace fsl

#endif  // FSL_IMPORTERS_LAYOUTS_PICKLE_NAMES_H_
