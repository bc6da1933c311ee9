// What a run will cost on this machine, from brief trials.

#ifndef FSL_COST_ESTIMATE_H_
#define FSL_COST_ESTIMATE_H_

#include <map>
#include <set>
#include <string>

#include "fsl/cost/trial.h"
#include "fsl/plan/work.h"

namespace fsl {

struct Cost {
  double seconds = 0;
  double bytes = 0;  // at the peak, with the mapped pack
};

// A small step or episode is tried whole, since its head and its overheads
// count. A large one takes as long as its backbone. Each is tried once.
class Estimator {
 public:
  explicit Estimator(std::string device) : device_(std::move(device)) {}

  Cost Of(const RunConfig& own, Stage stage, const Pack& pack,
          const Work& work);

 private:
  std::string device_;
  std::map<std::string, Trial> backbones_;
  std::map<std::string, double> seconds_;
  std::set<std::string> embedded_;
};

}  // namespace fsl

#endif  // FSL_COST_ESTIMATE_H_
