#ifndef FSL_BASE_FILES_H_
#define FSL_BASE_FILES_H_

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"

namespace fsl {

// The whole file. Refuses one of more than `max_bytes` without reading it.
absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path,
                                     uint64_t max_bytes);

// Writes the parts in order, creating missing folders. After a crash at any
// moment, `path` holds either its old content or all of the new.
absl::Status WriteFileAtomically(const std::filesystem::path& path,
                                 absl::Span<const std::string_view> parts);

}  // namespace fsl

#endif  // FSL_BASE_FILES_H_
