#ifndef FSL_IMPORTERS_BENCHMARKS_CLASS_SPLIT_H_
#define FSL_IMPORTERS_BENCHMARKS_CLASS_SPLIT_H_

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/importers/benchmarks/benchmarks.h"
#include "fsl/importers/layouts/listing.h"

namespace fsl {

struct ClassSplit {
  Splits splits;
  const Benchmark* benchmark = nullptr;
  bool standard = false;                // `splits` is that benchmark's own
  std::vector<std::string> notes;       // how it came about, for the user
  std::vector<std::string> departures;  // see PackInfo
};

// Gives each class one split. `choice` is "standard" or a benchmark's name,
// "random", or a path for ReadSplitFile. Without one, the first rule applies:
// 1. A source that divides classes keeps its split. A split that it lacks is
//    drawn from its training classes.
// 2. A benchmark gets its standard split; so too if its source has no test
// split.
// 3. Otherwise the split is drawn from `seed` and the class names: 64%, 16% and
//    20%, but at least 5 classes or a third in each.
// Refuses a source that divides classes but has some of them in two splits.
absl::StatusOr<ClassSplit> SplitClasses(const Listing& listing, uint64_t seed,
                                        const std::string& choice = "");

// A table with the columns class and split, or a folder with train.txt, val.txt
// and test.txt. It must name exactly the listing's classes.
absl::StatusOr<Splits> ReadSplitFile(const std::filesystem::path& path,
                                     const Listing& listing);

// Gives class folders the split that any of `files` state: such a table, or
// lists of classes or of their pictures, which are called train.txt and so on.
absl::Status TakeStatedSplit(std::span<const std::filesystem::path> files,
                             Listing& listing);

}  // namespace fsl

#endif  // FSL_IMPORTERS_BENCHMARKS_CLASS_SPLIT_H_
