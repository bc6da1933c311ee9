// What the papers' pictures are drawn from. Both take the first `episodes` test
// episodes, which are the same for every model; E counts them.

#ifndef FSL_EVAL_VISUALIZATIONS_H_
#define FSL_EVAL_VISUALIZATIONS_H_

#include "fsl/eval/test_episodes.h"
#include "fsl/tracking/records.h"

namespace fsl {

// For the first query of each class, P = E N in all: "grad_cam/pixels"
// [P, H, W, 3] from 0 to 255, "grad_cam/heat" [P, H, W] from 0 to 255, and
// "grad_cam/correct" [P].
Arrays GradCamArrays(const TestEpisodes& test, const Loader& loader,
                     int episodes);

// "tsne/points" [E, B, 4]: x, y, the label, and 1 for a support or else 0.
Arrays TsneArrays(const TestEpisodes& test, const Loader& loader, int episodes);

}  // namespace fsl

#endif  // FSL_EVAL_VISUALIZATIONS_H_
