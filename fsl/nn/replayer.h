#ifndef FSL_NN_REPLAYER_H_
#define FSL_NN_REPLAYER_H_

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "fsl/nn/model.h"

namespace fsl {

using Bundle = std::vector<Weights>;

// Runs functions that recur. On a GPU it captures each as a CUDA graph, so that
// later calls cost one launch. Not for two threads at once.
class Replayer {
 public:
  using Function = std::function<Bundle(const Bundle&)>;

  // f(inputs), without gradients. Under one label and shapes, every `f` must do
  // the same: all that varies is among the inputs, and none of it is read by
  // the host. The first two results of a graph are checked against `f`
  // (trust.h). Once a graph does not fit in memory, all are given up.
  Bundle Run(const std::string& label, const Function& f, const Bundle& inputs);

  // For tests: the CPU too keeps the first `f`, and its inputs' memory.
  static inline bool imitated_on_cpu = false;

 private:
  struct Recording {
    Bundle inputs, outputs;
    std::function<void()> replay;
    int checks = 0;
  };

  Bundle Replay(const std::string& label, const Function& f,
                const Bundle& inputs);

  std::map<std::string, Recording> recordings_;
  bool short_of_memory_ = false;
};

}  // namespace fsl

#endif  // FSL_NN_REPLAYER_H_
