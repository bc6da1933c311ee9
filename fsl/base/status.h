// Early returns for absl::Status, and the exit status that each one means.

#ifndef FSL_BASE_STATUS_H_
#define FSL_BASE_STATUS_H_

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"

#define FSL_RETURN_IF_ERROR(expression)                           \
  do {                                                            \
    if (absl::Status fsl_status = (expression); !fsl_status.ok()) \
      return fsl_status;                                          \
  } while (false)

// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define FSL_ASSIGN_OR_RETURN(target, expression) \
  FSL_ASSIGN_AT(FSL_JOIN(fsl_result_, __LINE__), target, expression)
#define FSL_ASSIGN_AT(result, target, expression) \
  auto result = (expression);                     \
  if (!result.ok()) return result.status();       \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)
#define FSL_JOIN(a, b) FSL_JOIN_EXPANDED(a, b)
#define FSL_JOIN_EXPANDED(a, b) a##b

namespace fsl {

// Wrong usage or input. Name the file, the cause and the remedy.
template <typename... Parts>
absl::Status InputError(const Parts&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

// `status` with "where: " before its message.
inline absl::Status Within(absl::string_view where,
                           const absl::Status& status) {
  if (status.ok()) return status;
  return {status.code(), absl::StrCat(where, ": ", status.message())};
}

// 0 done, 1 a run failed (kAborted, kInternal), 75 interrupted and resumable
// (kCancelled), 2 wrong usage or input (all others).
inline int ExitStatus(const absl::Status& status) {
  if (status.ok()) return 0;
  if (absl::IsAborted(status) || absl::IsInternal(status)) return 1;
  return absl::IsCancelled(status) ? 75 : 2;
}

}  // namespace fsl

#endif  // FSL_BASE_STATUS_H_
