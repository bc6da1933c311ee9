// The data sets whose makers offer a stable public address.

#ifndef FSL_IMPORTERS_DOWNLOAD_H_
#define FSL_IMPORTERS_DOWNLOAD_H_

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace fsl {

struct Download {
  std::string url, md5;
};

struct Offer {
  std::vector<Download> files;
  int size = 0;       // that it is usually stored at
  std::string split;  // see SplitClasses
};

const std::map<std::string, Offer>& Offers();

// Gives a folder under `downloads` that holds the files, which it fetches
// unless they are there and whole. A `mirror` replaces all of each address but
// the file's name.
absl::StatusOr<std::filesystem::path> Fetch(
    const Offer& offer, const std::string& mirror,
    const std::filesystem::path& downloads,
    const std::function<void(const std::string&)>& note);

}  // namespace fsl

#endif  // FSL_IMPORTERS_DOWNLOAD_H_
