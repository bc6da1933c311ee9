#ifndef FSL_PACKS_FINGERPRINT_H_
#define FSL_PACKS_FINGERPRINT_H_

#include <cstdint>
#include <span>
#include <string>

#include "fsl/base/hash.h"
#include "fsl/packs/pack.h"

namespace fsl {

// Computes PackInfo::fingerprint from a pack's images and classes, each given
// in the pack's order. Run ids rest on it, so its definition never changes.
class Fingerprinter {
 public:
  void AddImage(std::span<const uint8_t> pixels);
  // Call it once, after the last image.
  std::string Finish(std::span<const PackClass> classes);

 private:
  Hasher hasher_;
};

}  // namespace fsl

#endif  // FSL_PACKS_FINGERPRINT_H_
