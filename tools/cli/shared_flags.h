// Flags that commands of several kinds take.

#ifndef TOOLS_CLI_SHARED_FLAGS_H_
#define TOOLS_CLI_SHARED_FLAGS_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/packs/pack.h"
#include "gflags/gflags.h"

DECLARE_string(scale);
DECLARE_string(only);
DECLARE_string(seeds);
DECLARE_string(set);
DECLARE_string(name);
DECLARE_string(stage);
DECLARE_bool(all_seeds);
DECLARE_string(out);
DECLARE_string(format);
DECLARE_bool(dry_run);
DECLARE_bool(json);
DECLARE_string(device);
DECLARE_int32(threads);

namespace fsl {

absl::StatusOr<std::vector<uint32_t>> SeedsFromFlags();
absl::StatusOr<std::vector<int>> BandsFromFlags();
absl::StatusOr<std::optional<ValueRange>> RangeFromFlags();

// Writing replaces a file, so --out must not be a folder, a device or a
// database.
absl::Status CheckOut();

}  // namespace fsl

#endif  // TOOLS_CLI_SHARED_FLAGS_H_
