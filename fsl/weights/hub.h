// Models of the Hugging Face Hub, in the cache that its own clients use.

#ifndef FSL_WEIGHTS_HUB_H_
#define FSL_WEIGHTS_HUB_H_

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"

namespace fsl {

// Whether it is OWNER/NAME or OWNER/NAME@REVISION, and cannot be meant as a
// path.
bool IsHubId(const std::string& name);

// The model's folder. Only files that the cache lacks are downloaded, so a
// cached model never changes and needs no network.
absl::StatusOr<std::filesystem::path> FetchModel(const std::string& id);

}  // namespace fsl

#endif  // FSL_WEIGHTS_HUB_H_
