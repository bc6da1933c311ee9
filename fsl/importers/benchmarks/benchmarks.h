// The public data sets that the import knows.

#ifndef FSL_IMPORTERS_BENCHMARKS_BENCHMARKS_H_
#define FSL_IMPORTERS_BENCHMARKS_BENCHMARKS_H_

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "fsl/importers/layouts/listing.h"

namespace fsl {

using Splits = std::map<std::string, Split>;  // by class

struct Benchmark {
  // By the classes' names, or else by their number and the source's layout.
  bool Matches(const Listing& listing) const;
  // Of a listing that matches. Empty if only the source can say.
  Splits StandardSplit(const Listing& listing) const;

  std::string name;  // as in PackInfo::benchmark
  int64_t classes = 0;
  int64_t images = 0;       // 0 where copies differ
  Splits splits;            // the standard one, if the classes are known
  int ready_made_size = 0;  // see ChooseResizeRule
};

const std::vector<Benchmark>& Benchmarks();
// Null if there is none.
const Benchmark* FindBenchmark(std::string_view name);

// In standard_splits.cc.
Splits MiniImageNetSplit();
Splits TieredImageNetSplit();
Splits OmniglotSplit();
Splits CifarFsSplit();
Splits Fc100Split();
// Of names between spaces.
Splits SplitOf(std::string_view train, std::string_view val,
               std::string_view test);

}  // namespace fsl

#endif  // FSL_IMPORTERS_BENCHMARKS_BENCHMARKS_H_
