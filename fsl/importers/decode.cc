#include "fsl/importers/decode.h"

#include <turbojpeg.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <system_error>

#include "absl/strings/ascii.h"
#include "fsl/base/files.h"
#include "fsl/base/status.h"
#include "fsl/formats/bytes.h"
#include "vips/vips8"

namespace fsl {
namespace {

using vips::VImage;

constexpr uint64_t kMaxFileBytes = 1 << 30;

// Includes formats that we cannot decode, so that those files are reported.
constexpr std::string_view kExtensions[] = {
    ".avif", ".bmp", ".gif", ".heic", ".heif", ".jfif", ".jp2",  ".jpeg",
    ".jpg",  ".jxl", ".pgm", ".png",  ".ppm",  ".tif",  ".tiff", ".webp"};

// It would take any text that starts with two numbers, such as CUB's boxes.
constexpr char kMatrixLoader[] = "VipsForeignLoadMatrix";

void StartVips() {
  static std::once_flag once;
  std::call_once(once, [] {
    // Its warnings do not name the file, and failures are reported here.
    g_log_set_handler(
        "VIPS", G_LOG_LEVEL_WARNING,
        [](const char*, GLogLevelFlags, const char*, void*) {}, nullptr);
    if (VIPS_INIT("fsl") != 0) throw vips::VError();
    // Data sets are downloads: use only the loaders that libvips fuzzes.
    vips_block_untrusted_set(true);
    vips_operation_block_set(kMatrixLoader, true);
    // Each picture is read once, and callers run one on every core.
    vips_cache_set_max(0);
    vips_concurrency_set(1);
  });
}

VImage ToRgb(VImage image) {
  if (image.interpretation() == VIPS_INTERPRETATION_CMYK &&
      image.format() == VIPS_FORMAT_UCHAR) {
    // Without a colour profile, as Pillow does it for the published results.
    const VImage light = image.invert();
    return (light.extract_band(0, VImage::option()->set("n", 3)) * light[3] /
            255)
        .rint()
        .cast(VIPS_FORMAT_UCHAR);
  }
  if (image.interpretation() != VIPS_INTERPRETATION_sRGB) {
    image = image.colourspace(VIPS_INTERPRETATION_sRGB);
  }
  if (image.has_alpha()) {
    image = image.flatten(VImage::option()->set("background", 255.0));
  }
  if (image.bands() > 3) {
    image = image.extract_band(0, VImage::option()->set("n", 3));
  }
  return image.format() == VIPS_FORMAT_UCHAR ? image
                                             : image.cast(VIPS_FORMAT_UCHAR);
}

// Computes the image in the calling thread, a strip at a time.
RgbImage Render(const VImage& image) {
  constexpr int kStrip = 128;
  RgbImage result = {image.width(), image.height(), {}};
  const size_t row_bytes = size_t{3} * result.width;
  result.pixels.reserve(row_bytes * result.height);
  const vips::VRegion region = image.region();
  for (int y = 0; y < result.height; ++y) {
    if (y % kStrip == 0) region.prepare(0, y, result.width, kStrip);
    const uint8_t* row = region.addr(0, y);
    result.pixels.insert(result.pixels.end(), row, row + row_bytes);
  }
  return result;
}

}  // namespace

bool IsPicture(const std::filesystem::path& path) {
  const std::string extension =
      absl::AsciiStrToLower(path.extension().string());
  if (std::ranges::count(kExtensions, extension) > 0) return true;
  if (std::error_code error; !is_regular_file(path, error)) return false;
  StartVips();
  const vips::VSource source(vips_source_new_from_file(path.c_str()));
  const char* loader = vips_foreign_find_load_source(source.get_source());
  return loader != nullptr &&
         !std::string_view(loader).starts_with(kMatrixLoader);
}

absl::StatusOr<RgbImage> DecodeImage(const std::filesystem::path& path,
                                     Orientation orientation) {
  FSL_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path, kMaxFileBytes));
  return DecodeBytes(bytes, path.string(), orientation);
}

absl::StatusOr<RgbImage> DecodeBytes(std::string_view bytes,
                                     const std::string& name,
                                     Orientation orientation) {
  if (const std::string fault = FailedDownload(bytes); !fault.empty())
    return InputError(name, " ", fault);
  if (orientation == Orientation::kAsStored ||
      bytes.find("Exif") == std::string_view::npos) {
    if (std::optional<RgbImage> image = DecodePlainJpeg(bytes))
      return *std::move(image);
  }
  return DecodeWithVips(bytes, name, orientation);
}

std::optional<RgbImage> DecodePlainJpeg(std::string_view bytes) {
  if (!bytes.starts_with("\xff\xd8")) return std::nullopt;
  const std::unique_ptr<void, decltype(&tj3Destroy)> decoder(
      tj3Init(TJINIT_DECOMPRESS), tj3Destroy);
  const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
  tj3Set(decoder.get(), TJPARAM_STOPONWARNING, 1);
  tj3Set(decoder.get(), TJPARAM_SCANLIMIT, 500);
  if (tj3DecompressHeader(decoder.get(), data, bytes.size()) != 0)
    return std::nullopt;
  RgbImage image{tj3Get(decoder.get(), TJPARAM_JPEGWIDTH),
                 tj3Get(decoder.get(), TJPARAM_JPEGHEIGHT),
                 {}};
  const int64_t pixels = int64_t{image.width} * image.height;
  if (image.width < 1 || image.height < 1 || pixels > kMaxPixels)
    return std::nullopt;
  image.pixels.resize(3 * pixels);
  if (tj3Decompress8(decoder.get(), data, bytes.size(), image.pixels.data(), 0,
                     TJPF_RGB) != 0)
    return std::nullopt;
  return image;
}

std::string EncodePng(const RgbImage& image) {
  StartVips();
  g_autofree void* data = nullptr;
  size_t size = 0;
  VImage::new_from_memory(const_cast<uint8_t*>(image.pixels.data()),
                          image.pixels.size(), image.width, image.height, 3,
                          VIPS_FORMAT_UCHAR)
      .write_to_buffer(".png", &data, &size);
  return {static_cast<const char*>(data), size};
}

absl::StatusOr<RgbImage> DecodeWithVips(std::string_view bytes,
                                        const std::string& name,
                                        Orientation orientation) {
  StartVips();
  // libvips' own error text is shared by all threads, so it cannot be quoted.
  try {
    VImage image =
        VImage::new_from_buffer(bytes.data(), bytes.size(), "",
                                VImage::option()
                                    ->set("access", VIPS_ACCESS_SEQUENTIAL)
                                    ->set("fail_on", VIPS_FAIL_ON_ERROR));
    if (int64_t{image.width()} * image.height() > kMaxPixels) {
      return InputError(name, " has ", image.width(), " x ", image.height(),
                        " pixels, and the limit is ", kMaxPixels);
    }
    if (vips_band_format_isint(image.format()) == 0)
      return InputError(name,
                        " has floating-point pixels, whose range is unknown");
    image = ToRgb(image);
    if (orientation == Orientation::kUpright &&
        vips_image_get_orientation(image.get_image()) != 1) {
      image = image.copy_memory().autorot();
    }
    if (image.bands() != 3) return InputError(name, " has no RGB form");
    return Render(image);
  } catch (const vips::VError&) {
    return InputError(
        name,
        vips_foreign_find_load_buffer(bytes.data(), bytes.size()) != nullptr
            ? " is damaged or cut short"
            : " is not a readable JPEG, PNG, WebP, TIFF, GIF or HEIF picture");
  }
}

}  // namespace fsl
