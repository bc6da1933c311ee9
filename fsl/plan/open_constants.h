// The constants that a table leaves to the validation classes.

#ifndef FSL_PLAN_OPEN_CONSTANTS_H_
#define FSL_PLAN_OPEN_CONSTANTS_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "fsl/proto/config.pb.h"

namespace fsl {

struct Candidate {
  std::string label;
  RunConfig changes;
};

struct Constant {
  std::string name;
  std::vector<Candidate> candidates, spare;
};
// In the order in which they are chosen.
using Constants = std::vector<Constant>;

// Refuses candidates that could not be compared.
absl::Status CheckConstant(const Constant& constant);

// Removes those that `changes` fix.
void Close(const RunConfig& changes, Constants& constants);

// Removes those whose candidates are all one to `config`.
void DropInert(const RunConfig& config, Constants& constants);

// The first candidates share a trial.
int CountTrials(const Constants& constants);

// Takes spare candidates, from each constant in turn, until there are `trials`.
// False if they run out.
bool AddSpare(int trials, Constants& constants);

// `config`, tested on the validation classes of its training data.
RunConfig OnValidation(RunConfig config);

}  // namespace fsl

#endif  // FSL_PLAN_OPEN_CONSTANTS_H_
