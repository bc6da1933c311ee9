#ifndef FSL_RUN_PROGRESS_H_
#define FSL_RUN_PROGRESS_H_

#include <string>

#include "absl/time/time.h"

namespace fsl {

// Such as "40 s" or "2.5 h".
std::string Roughly(absl::Duration time);

// Logs what is running and how long all the planned work will still take.
class Progress {
 public:
  // Work is in any one unit.
  void Plan(double work) { planned_ += work; }

  // What a resumed run first reports as done took no time.
  void Start(std::string what, double work, bool resumed);
  // Logs now and then.
  void Advance(double done);
  void Finish(const std::string& outcome);

 private:
  void Log(const std::string& state);

  double planned_ = 0;  // not yet done
  double spent_ = 0;
  absl::Time started_ = absl::InfiniteFuture();
  absl::Time logged_;

  std::string what_;
  double work_ = 0;
  double done_ = 0;
  bool resuming_ = false;
};

}  // namespace fsl

#endif  // FSL_RUN_PROGRESS_H_
