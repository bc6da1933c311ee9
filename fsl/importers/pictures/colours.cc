#include "fsl/importers/pictures/colours.h"

#include <tiffio.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <sstream>
#include <tiffio.hxx>

#include "absl/strings/str_cat.h"

namespace fsl {
namespace {

using vips::VImage;

// A drawing whose darkest channel is this light on average is lost on white.
constexpr int kWhite = 230;

// libvips takes any extra band for alpha, but a TIFF file says which one is.
bool EndsInAlpha(const VImage& image, std::string_view file) {
  if (image.bands() != 2 && image.bands() < 4) return false;
  if (!IsTiff(file)) return true;
  std::istringstream stream{std::string(file)};
  const std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff(
      TIFFStreamOpen("", static_cast<std::istream*>(&stream)), TIFFClose);
  uint16_t count = 0;
  const uint16_t* kinds = nullptr;
  return tiff != nullptr &&
         TIFFGetField(tiff.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds) == 1 &&
         count > 0 && kinds[count - 1] != EXTRASAMPLE_UNSPECIFIED;
}

VImage FirstBands(const VImage& image, int count) {
  return image.extract_band(0, VImage::option()->set("n", count));
}

// Inks and Lab become RGB. All else stays as it was stored.
VImage AsLight(const VImage& image) {
  const VipsInterpretation space = image.interpretation();
  if (space == VIPS_INTERPRETATION_CMYK &&
      image.format() == VIPS_FORMAT_UCHAR) {
    // Without a colour profile, as Pillow does it for the published results.
    const VImage light = image.invert();
    return (FirstBands(light, 3) * light[3] / 255)
        .rint()
        .cast(VIPS_FORMAT_UCHAR);
  }
  return space == VIPS_INTERPRETATION_CMYK ||
                 space == VIPS_INTERPRETATION_LAB ||
                 space == VIPS_INTERPRETATION_LABQ ||
                 space == VIPS_INTERPRETATION_LABS
             ? image.colourspace(VIPS_INTERPRETATION_sRGB)
             : image;
}

// Each byte stands for equally many values, so 12 bits lose their last 4.
VImage ToBytes(const VImage& image, const ValueRange& range) {
  const double values =
      range.high - range.low + vips_band_format_isint(image.format());
  return ((image.cast(VIPS_FORMAT_DOUBLE) - range.low) * (256 / values))
      .cast(VIPS_FORMAT_UCHAR);
}

// It may have fewer bits than its type, as the colours may.
VImage AlphaBytes(const VImage& alpha) {
  if (alpha.format() == VIPS_FORMAT_UCHAR) return alpha;
  if (vips_band_format_isint(alpha.format()) == 0)
    return ToBytes(alpha, {0, 1});
  const double bits = std::ceil(std::log2(std::max(alpha.max(), 255.0) + 1));
  return ToBytes(alpha, {0, std::exp2(bits) - 1});
}

VImage Flatten(const VImage& rgb, const VImage& alpha) {
  const VImage both = rgb.bandjoin(alpha)
                          .copy(VImage::option()->set("interpretation",
                                                      VIPS_INTERPRETATION_sRGB))
                          .copy_memory();
  const auto* pixel = static_cast<const uint8_t*>(both.data());
  int64_t cover = 0, light = 0;
  for (int64_t i = int64_t{both.width()} * both.height(); i-- > 0; pixel += 4) {
    cover += pixel[3];
    light += pixel[3] * *std::min_element(pixel, pixel + 3);
  }
  if (cover == 0) return FirstBands(both, 3);  // alpha was never filled in
  return both.flatten(VImage::option()->set(
      "background", light >= kWhite * cover ? 0.0 : 255.0));
}

}  // namespace

absl::StatusOr<Colours> FindColours(VImage image, std::string_view file,
                                    const std::vector<int>& chosen) {
  image = AsLight(image);
  const int all = image.bands();
  if (!chosen.empty()) {
    if (std::ranges::max(chosen) > all) {
      return absl::FailedPreconditionError(
          absl::StrCat("has no band ", std::ranges::max(chosen),
                       ". Choose --bands from 1 to ", all, "."));
    }
    std::vector<VImage> bands;
    bands.reserve(chosen.size());
    for (const int band : chosen) bands.push_back(image[band - 1]);
    return Colours{VImage::bandjoin(bands)};
  }
  Colours colours{image};
  if (EndsInAlpha(image, file)) {
    if (IsTiff(file) || image.format() != VIPS_FORMAT_UCHAR)
      image = image.copy_memory();
    // GDAL marks any fourth band as alpha. A true one is mostly clear or
    // opaque.
    const VImage alpha = image[all - 1];
    if (IsTiff(file) &&
        ((alpha > 0) & (alpha < alpha.max())).avg() > 0.9 * 255) {
      return absl::FailedPreconditionError(
          "has a band that is marked as alpha, but looks like data. Name the "
          "others, as in --bands=1,2,3.");
    }
    colours = {FirstBands(image, all - 1), AlphaBytes(alpha)};
  }
  const int count = colours.bands.bands();
  if (count == 1 || count == 3) return colours;
  if (count == 4 && (image.interpretation() == VIPS_INTERPRETATION_sRGB ||
                     image.interpretation() == VIPS_INTERPRETATION_RGB16))
    return Colours{FirstBands(image, 3), colours.alpha};
  return absl::FailedPreconditionError(absl::StrCat(
      "has ", count,
      " bands. Name those for red, green and blue, as in --bands=4,3,2 for "
      "Sentinel-2, or one for grey."));
}

VImage ToRgb(const Colours& colours, const std::optional<ValueRange>& range) {
  VImage rgb = colours.bands;
  if (range && rgb.format() != VIPS_FORMAT_UCHAR) rgb = ToBytes(rgb, *range);
  if (rgb.bands() == 1) rgb = VImage::bandjoin({rgb, rgb, rgb});
  return colours.alpha ? Flatten(rgb, *colours.alpha) : rgb;
}

}  // namespace fsl
