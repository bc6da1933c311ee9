#ifndef FSL_BASE_LOG_H_
#define FSL_BASE_LOG_H_

#include <atomic>
#include <string>

namespace fsl {

// Libraries print nothing. What they have to say meanwhile goes here, if a
// program has set it.
using Logger = void (*)(const std::string& message, bool is_warning);
inline std::atomic<Logger> logger = nullptr;

inline void Inform(const std::string& message, bool is_warning = false) {
  if (const Logger log = logger) log(message, is_warning);
}
inline void Warn(const std::string& message) { Inform(message, true); }

}  // namespace fsl

#endif  // FSL_BASE_LOG_H_
