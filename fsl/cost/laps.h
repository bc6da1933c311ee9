// Timing parts of a run, on made-up images and untrained weights.

#ifndef FSL_COST_LAPS_H_
#define FSL_COST_LAPS_H_

#include <chrono>
#include <string>
#include <vector>

#include "fsl/base/status.h"
#include "fsl/data/loader.h"
#include "fsl/nn/model.h"
#include "fsl/proto/config.pb.h"
#include "fsl/tracking/records.h"
#include "fsl/train/observer.h"

namespace fsl {

// Notes when each step ends, and cancels once the time is spent.
class Laps : public Observer {
 public:
  // A GPU's second step still checks its graphs.
  Laps(double seconds, const std::string& device)
      : budget_(seconds), skipped_(device == "cpu" ? 0 : 1) {}

  absl::Status Advance(double done) override;

  template <typename Step>
  absl::Status Repeat(const Step& step) {
    while (true) {
      FSL_RETURN_IF_ERROR(step());
      FSL_RETURN_IF_ERROR(Advance(0));
    }
  }

  // In seconds, without the step that warms up.
  double Median() const;

 private:
  std::chrono::duration<double> budget_;
  int64_t skipped_;
  std::vector<std::chrono::steady_clock::time_point> ends_;
};

// Test classes of `each` images, which all have the same ones if `shared`.
Pack NoisePack(int size, int64_t classes, int64_t each, bool shared);

inline Model On(at::Device device, const Model& model) {
  return Map(model,
             [&](const at::Tensor& tensor) { return tensor.to(device); });
}

// Takes pre-training's or training's steps until `laps` cancels.
absl::Status TakeSteps(const RunConfig& own, Stage stage, at::Device device,
                       Laps& laps);

}  // namespace fsl

#endif  // FSL_COST_LAPS_H_
