#ifndef FSL_BASE_LOG_H_
#define FSL_BASE_LOG_H_

#include <atomic>
#include <chrono>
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

// For long work: informs at most once in five seconds, and not at the start.
class Bulletin {
 public:
  void Post(const std::string& message) {
    const auto now = std::chrono::steady_clock::now();
    if (now - last_ < std::chrono::seconds(5)) return;
    last_ = now;
    Inform(message);
  }

 private:
  std::chrono::steady_clock::time_point last_ =
      std::chrono::steady_clock::now();
};

}  // namespace fsl

#endif  // FSL_BASE_LOG_H_
