// What a binary holds of the experiments, so that it needs none of their files
// at run time. The macros of experiment.bzl define the constants.

#ifndef EXPERIMENTS_EMBEDDED_H_
#define EXPERIMENTS_EMBEDDED_H_

#include <initializer_list>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/runner/plan.h"

namespace fsl {

struct EmbeddedTable {
  const char* name;
  const char* text;
};

extern const std::initializer_list<EmbeddedTable> kTables;
extern const char* const kPresetsText;
// Its path, if the program draws figures.
extern const char* const kGnuplot;

// $FSL_GNUPLOT, which a bundle sets, or else kGnuplot.
const char* Gnuplot();

// Those of `names`, or else all.
absl::StatusOr<std::vector<Experiment>> EmbeddedExperiments(
    std::span<const std::string> names = {});

}  // namespace fsl

#endif  // EXPERIMENTS_EMBEDDED_H_
