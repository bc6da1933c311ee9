#ifndef FSL_BASE_REGISTRY_H_
#define FSL_BASE_REGISTRY_H_

#include <map>
#include <memory>
#include <stdexcept>
#include <string>

#include "absl/base/no_destructor.h"

namespace fsl {

// A constant of this type adds its entry, before main, to all that the program
// links. An entry has a `kind`, which no other may have.
template <typename Entry>
class Registered {
 public:
  explicit Registered(const Entry& entry) {
    if (!Entries().emplace(entry.kind, entry).second)
      throw std::logic_error("two methods are called " + entry.kind);
  }

  static const std::map<std::string, Entry>& All() { return Entries(); }

 private:
  static std::map<std::string, Entry>& Entries() {
    static absl::NoDestructor<std::map<std::string, Entry>> entries;
    return *entries;
  }
};

// For an entry's `make`.
template <typename Method, typename Base, typename Spec>
std::shared_ptr<const Base> Make(const Spec& spec) {
  return std::make_shared<Method>(spec);
}

}  // namespace fsl

#endif  // FSL_BASE_REGISTRY_H_
