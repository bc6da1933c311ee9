#include "fsl/packs/fingerprint.h"

namespace fsl {

void Fingerprinter::AddImage(std::span<const uint8_t> pixels) {
  hasher_.Add({reinterpret_cast<const char*>(pixels.data()), pixels.size()});
}

std::string Fingerprinter::Finish(std::span<const PackClass> classes) {
  for (const PackClass& each : classes) {
    hasher_.Add(each.name)
        .Add(SplitName(each.split))
        .Add(std::to_string(each.count));
  }
  return hasher_.Hex();
}

}  // namespace fsl
