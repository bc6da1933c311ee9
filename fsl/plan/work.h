// How much a stage asks of the backbone, from its own config (StageConfig).

#ifndef FSL_PLAN_WORK_H_
#define FSL_PLAN_WORK_H_

#include "fsl/packs/pack.h"
#include "fsl/proto/config.pb.h"
#include "fsl/tracking/records.h"

namespace fsl {

// Roughly the multiply-adds of one image's forward pass.
double WorkPerImage(const RunConfig& own);

// Images that go forward and back. One that goes only forward counts a third.
double ImagePasses(const RunConfig& own, Stage stage, const Pack& pack);

// What a stage holds at its peak.
struct Held {
  double images = 0;   // whose activations wait for the way back
  double weights = 0;  // copies, with gradients and the optimizer's state
};
Held HeldAtPeak(const RunConfig& own, Stage stage);

}  // namespace fsl

#endif  // FSL_PLAN_WORK_H_
