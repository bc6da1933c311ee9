#ifndef TOOLS_STAMP_VERSION_H_
#define TOOLS_STAMP_VERSION_H_

#include <string>

namespace fsl {

// One line for --version: the commit, and what else decides a run's results.
std::string Version();

}  // namespace fsl

#endif  // TOOLS_STAMP_VERSION_H_
