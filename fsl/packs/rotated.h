#ifndef FSL_PACKS_ROTATED_H_
#define FSL_PACKS_ROTATED_H_

#include "absl/status/statusor.h"
#include "fsl/packs/pack.h"

namespace fsl {

// Omniglot's usual protocol: after each class NAME come "NAME, 90 degrees", and
// so on for 180 and 270, of its split and with its images turned clockwise. It
// keeps the fingerprint, and lives in memory, where it may take 2 GiB.
absl::StatusOr<Pack> WithRotatedClasses(const Pack& pack);

}  // namespace fsl

#endif  // FSL_PACKS_ROTATED_H_
