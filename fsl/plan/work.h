// How much a stage asks of the backbone, from its own config (StageConfig).

#ifndef FSL_PLAN_WORK_H_
#define FSL_PLAN_WORK_H_

#include "fsl/packs/pack.h"
#include "fsl/proto/config.pb.h"
#include "fsl/tracking/records.h"

namespace fsl {

// Roughly the multiply-adds of one image's forward pass.
double WorkPerImage(const RunConfig& own);

// A pass is one image, forward and back. Going only forward counts this much.
inline constexpr double kForwardOnly = 1.0 / 3;

struct Work {
  double Passes() const {
    return steps * step_passes + episodes * episode_passes +
           kForwardOnly * encoded;
  }

  double steps = 0, step_passes = 0;        // of training
  double episodes = 0, episode_passes = 0;  // of validation or testing
  double encoded = 0;                       // images that those episodes share
};
Work WorkOf(const RunConfig& own, Stage stage, const Pack& pack);

// What a stage holds at its peak.
struct Held {
  double images = 0;   // whose activations wait for the way back
  double weights = 0;  // copies, with gradients and the optimizer's state
};
Held HeldAtPeak(const RunConfig& own, Stage stage);

}  // namespace fsl

#endif  // FSL_PLAN_WORK_H_
