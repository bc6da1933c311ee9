#ifndef FSL_RUNNER_WORK_H_
#define FSL_RUNNER_WORK_H_

#include "fsl/packs/pack.h"
#include "fsl/proto/config.pb.h"
#include "fsl/tracking/records.h"

namespace fsl {

// Roughly how many multiply-adds the backbone does in one stage. Only ratios
// matter: they turn the time spent into the time left.
double EstimateWork(const RunConfig& config, Stage stage, const Pack& pack);

}  // namespace fsl

#endif  // FSL_RUNNER_WORK_H_
