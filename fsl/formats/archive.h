// Zip and tar archives, by libarchive.

#ifndef FSL_FORMATS_ARCHIVE_H_
#define FSL_FORMATS_ARCHIVE_H_

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "fsl/formats/bytes.h"

namespace fsl {

// Writes plain files only, and none outside `folder`. Names must be UTF-8, or
// else in `encoding`.
absl::Status Unpack(const std::filesystem::path& file,
                    const std::filesystem::path& folder,
                    const std::string& encoding = "");

// The files' contents by name, which may have `max_bytes` in all.
absl::StatusOr<std::map<std::string, std::string>> ReadArchive(
    std::string_view bytes, int64_t max_bytes);

}  // namespace fsl

#endif  // FSL_FORMATS_ARCHIVE_H_
