#include "fsl/run/execute.h"

#include <c10/util/Exception.h>

#include <new>

#include "absl/strings/match.h"
#include "fsl/kernels/trust.h"
#include "fsl/run/jobs.h"

namespace fsl {
namespace {

absl::Status OutOfMemory() {
  return absl::AbortedError(
      "out of memory. Set backbone.precision: BFLOAT16 or, but for Conv4, "
      "backbone.recompute; "
      "or lower input.size, the queries, the tasks or the views.");
}

}  // namespace

absl::Status Caught(const std::function<absl::Status()>& work) {
  try {
    return work();
  } catch (const c10::OutOfMemoryError&) {
    return OutOfMemory();
  } catch (const c10::Error& error) {
    for (const char* sign : {"allocate", "out of memory", "ALLOC_FAILED"}) {
      if (absl::StrContains(error.msg(), sign)) return OutOfMemory();
    }
    return absl::AbortedError(error.msg());
  } catch (const std::bad_alloc&) {
    return OutOfMemory();
  } catch (const std::exception& error) {
    return absl::AbortedError(error.what());
  }
}

absl::StatusOr<RunOutcome> Execute(const Job& job, Observer& observer) {
  absl::StatusOr<RunOutcome> outcome;
  const absl::Status status = Caught([&] {
    outcome = (job.stage == Stage::kEval ? RunEvaluation : RunTraining)(
        job, observer);
    return outcome.status();
  });
  for (const std::string& path : DistrustedPaths()) {
    observer.Log({0, "failed_check/" + path, 1});
  }
  return status.ok() ? outcome : status;
}

}  // namespace fsl
