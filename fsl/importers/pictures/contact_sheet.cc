#include "fsl/importers/pictures/contact_sheet.h"

#include <algorithm>

#include "fsl/base/files.h"
#include "fsl/base/status.h"
#include "fsl/importers/pictures/decode.h"

namespace fsl {

absl::Status WriteContactSheet(const Pack& pack,
                               const std::filesystem::path& file) {
  constexpr int kRows = 20, kColumns = 10, kGap = 2;
  const std::vector<PackClass>& classes = pack.info().classes;
  const int size = pack.info().size, pitch = size + kGap;
  const int rows = std::min<int>(kRows, classes.size());
  RgbImage sheet{kColumns * pitch, rows * pitch, {}};
  sheet.pixels.assign(size_t{3} * sheet.width * sheet.height, 255);
  for (int64_t row = 0; row < rows; ++row) {
    const PackClass& shown = classes[row * classes.size() / rows];
    for (int64_t i = 0; i < std::min<int64_t>(kColumns, shown.count); ++i) {
      for (int64_t y = 0; y < size; ++y) {
        std::ranges::copy(
            pack.Pixels(shown.first + i).subspan(3 * y * size, 3 * size),
            &sheet.pixels[3 * ((row * pitch + y) * sheet.width + i * pitch)]);
      }
    }
  }
  return WriteFileAtomically(file, {EncodePicture(sheet)});
}

}  // namespace fsl
