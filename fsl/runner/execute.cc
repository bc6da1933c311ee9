#include "fsl/runner/execute.h"

#include <c10/util/Exception.h>

#include <new>

#include "absl/strings/match.h"
#include "fsl/runner/heap.h"
#include "fsl/runner/jobs.h"

namespace fsl {
namespace {

absl::Status OutOfMemory() {
  return absl::AbortedError(
      "out of memory. Set backbone.recompute, lower input.size, the queries, "
      "the tasks or the views, "
      "or turn off second_order.");
}

}  // namespace

absl::StatusOr<RunOutcome> Execute(const Job& job, Observer& observer) {
  SetHeapPolicy(job.config.backbone().recompute() ? HeapPolicy::kSmall
                                                  : HeapPolicy::kFast);
  try {
    return (job.stage == Stage::kEval ? RunEvaluation : RunTraining)(job,
                                                                     observer);
  } catch (const c10::Error& error) {
    if (absl::StrContains(error.msg(), "allocate")) return OutOfMemory();
    return absl::AbortedError(error.msg());
  } catch (const std::bad_alloc&) {
    return OutOfMemory();
  } catch (const std::exception& error) {
    return absl::AbortedError(error.what());
  }
}

}  // namespace fsl
