// The public data sets that are recognised by their classes.

#ifndef FSL_IMPORTERS_BENCHMARKS_H_
#define FSL_IMPORTERS_BENCHMARKS_H_

#include <map>
#include <string>
#include <vector>

#include "fsl/packs/pack.h"

namespace fsl {

struct Benchmark {
  std::string name;                     // as in PackInfo::benchmark
  std::map<std::string, Split> splits;  // the standard split, by class
  int ready_made_size = 0;              // see ChooseResizeRule
};

const std::vector<Benchmark>& Benchmarks();

}  // namespace fsl

#endif  // FSL_IMPORTERS_BENCHMARKS_H_
