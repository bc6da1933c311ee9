#ifndef EXPERIMENTS_EMBEDDED_H_
#define EXPERIMENTS_EMBEDDED_H_

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/plan/plan.h"

namespace fsl {

// Stands for the tables in llc/ and mlmt/.
inline constexpr char kEverything[] = "everything";

// $FSL_GNUPLOT, which a bundle sets, or else the one of the build.
const char* Gnuplot();

// Of the built-in tables: llc/table1.textproto is llc_table1.
std::vector<std::string> TableNames();

// Each of `tables` is such a name, a file, or NAME=FILE. All get the built-in
// presets.
absl::StatusOr<std::vector<Experiment>> FindExperiments(
    std::span<const std::string> tables);

}  // namespace fsl

#endif  // EXPERIMENTS_EMBEDDED_H_
