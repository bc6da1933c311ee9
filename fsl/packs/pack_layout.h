// A pack file is a PackPreamble, the images, and a serialized PackHeader.

#ifndef FSL_PACKS_PACK_LAYOUT_H_
#define FSL_PACKS_PACK_LAYOUT_H_

#include <array>
#include <bit>
#include <cstdint>

namespace fsl {

// The first two fields keep their place in every version.
struct PackPreamble {
  std::array<char, 8> magic = {'F', 'S', 'L', 'P', 'A', 'C', 'K', '\n'};
  uint64_t version = 1;
  uint64_t pixel_bytes = 0;
  uint64_t header_bytes = 0;
};

static_assert(sizeof(PackPreamble) == 32);
static_assert(std::endian::native == std::endian::little);

}  // namespace fsl

#endif  // FSL_PACKS_PACK_LAYOUT_H_
