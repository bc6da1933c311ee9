// Which of a picture's bands to show, and how they become RGB bytes.

#ifndef FSL_IMPORTERS_PICTURES_COLOURS_H_
#define FSL_IMPORTERS_PICTURES_COLOURS_H_

#include <optional>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/packs/pack.h"
#include "vips/vips8"

namespace fsl {

struct Colours {
  vips::VImage bands;                 // grey, or red, green and blue
  std::optional<vips::VImage> alpha;  // in bytes
};

inline bool IsTiff(std::string_view file) {
  return file.starts_with("II") || file.starts_with("MM");
}

// `image` was loaded from `file`. See Decoding for `chosen`. An error's text
// follows the file's name.
absl::StatusOr<Colours> FindColours(vips::VImage image, std::string_view file,
                                    const std::vector<int>& chosen);

// Three bands of bytes. `range` is needed unless the colours are bytes.
// Transparent parts become white, or black if the drawing itself is white.
vips::VImage ToRgb(const Colours& colours,
                   const std::optional<ValueRange>& range);

}  // namespace fsl

#endif  // FSL_IMPORTERS_PICTURES_COLOURS_H_
