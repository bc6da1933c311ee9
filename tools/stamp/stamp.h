// The state of the checkout that a program was built from. Only programs link
// this, so that a new commit rebuilds no library and reruns no library's test.

#ifndef TOOLS_STAMP_STAMP_H_
#define TOOLS_STAMP_STAMP_H_

#include <string_view>

namespace fsl {

// The full hash of the commit; empty outside git.
std::string_view BuildCommit();

// Whether the checkout had changed or untracked files; false outside git.
bool BuildIsDirty();

}  // namespace fsl

#endif  // TOOLS_STAMP_STAMP_H_
