#ifndef FSL_WORKFLOWS_GRID_H_
#define FSL_WORKFLOWS_GRID_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/proto/config.pb.h"

namespace fsl {

struct Point {
  std::vector<std::string> settings;  // each FIELD=VALUE
  RunConfig changes;
};

// Every combination of --grid's values; never none. Refuses too many for that
// number of seeds.
absl::StatusOr<std::vector<Point>> ParseGrid(const std::string& text,
                                             size_t seeds);

}  // namespace fsl

#endif  // FSL_WORKFLOWS_GRID_H_
