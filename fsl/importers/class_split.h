#ifndef FSL_IMPORTERS_CLASS_SPLIT_H_
#define FSL_IMPORTERS_CLASS_SPLIT_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/importers/benchmarks.h"
#include "fsl/importers/listing.h"

namespace fsl {

struct ClassSplit {
  std::map<std::string, Split> splits;  // by class
  const Benchmark* benchmark = nullptr;
  std::vector<std::string> notes;  // how it came about, for the user
};

// Gives each class one split, by the first rule that applies:
// 1. Exactly a benchmark's classes get its standard split.
// 2. A source that divides classes keeps its split. A split that it lacks is
//    drawn from its training classes.
// 3. Otherwise the split is drawn from `seed` and the class names: 64%, 16% and
//    20%, but at least 5 classes or a third in each.
// Refuses a source that divides classes but has some of them in two splits.
absl::StatusOr<ClassSplit> SplitClasses(const Listing& listing, uint64_t seed);

}  // namespace fsl

#endif  // FSL_IMPORTERS_CLASS_SPLIT_H_
