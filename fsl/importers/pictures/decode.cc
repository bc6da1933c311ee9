#include "fsl/importers/pictures/decode.h"

#include <tiffio.h>
#include <turbojpeg.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <mutex>
#include <system_error>

#include "absl/strings/ascii.h"
#include "fsl/base/status.h"
#include "fsl/formats/bytes.h"
#include "fsl/importers/pictures/colours.h"

namespace fsl {
namespace {

using vips::VImage;

constexpr int kSampleSide = 512;

// Includes formats that we cannot decode, so that those files are reported.
constexpr std::string_view kExtensions[] = {
    ".avif", ".bmp", ".dcm", ".gif", ".heic", ".heif", ".jfif", ".jp2", ".jpeg",
    ".jpg",  ".jxl", ".pgm", ".png", ".ppm",  ".tif",  ".tiff", ".webp"};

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
    TIFFSetWarningHandler(nullptr);
    // Data sets are downloads: use only the loaders that libvips fuzzes.
    vips_block_untrusted_set(true);
    vips_operation_block_set(kMatrixLoader, true);
    vips_operation_block_set("VipsForeignLoadMagick7Buffer", false);  // for BMP
    // Each picture is read once, and callers run one on every core.
    vips_cache_set_max(0);
    vips_concurrency_set(1);
  });
}

bool HasLoader(const vips::VSource& source) {
  const char* loader = vips_foreign_find_load_source(source.get_source());
  return loader != nullptr &&
         !std::string_view(loader).starts_with(kMatrixLoader);
}

// ImageMagick would try any format, so it is shown nothing but BMP.
bool IsReadable(std::string_view bytes) {
  return bytes.starts_with("BM") ||
         HasLoader(vips::VSource::new_from_memory(bytes.data(), bytes.size()));
}

// Throws if the picture is damaged. An error's text follows the file's name.
absl::StatusOr<Colours> Load(std::string_view bytes,
                             const std::vector<int>& bands) {
  StartVips();
  if (!IsReadable(bytes))
    return InputError(
        "is not a readable JPEG, PNG, WebP, TIFF, GIF, HEIF or BMP picture");
  const auto options = [] {
    return VImage::option()
        ->set("access", VIPS_ACCESS_SEQUENTIAL)
        ->set("fail_on", VIPS_FAIL_ON_ERROR);
  };
  const VImage image =
      VImage::new_from_buffer(bytes.data(), bytes.size(), "", options());
  if (int64_t{image.width()} * image.height() > kMaxPixels) {
    return InputError("has ", image.width(), " x ", image.height(),
                      " pixels, and the limit is ", kMaxPixels);
  }
  // Microscopes save each channel or slice as a grey page.
  const int pages = vips_image_get_n_pages(image.get_image());
  if (!IsTiff(bytes) || pages == 1 || image.bands() > 1)
    return FindColours(image, bytes, bands);
  if (bands.empty() || std::ranges::max(bands) > pages) {
    return absl::FailedPreconditionError(absl::StrCat(
        "has ", pages,
        " pages. Name one with --bands=1, or those for red, green and blue."));
  }
  std::vector<VImage> chosen;
  chosen.reserve(bands.size());
  for (const int band : bands) {
    chosen.push_back(VImage::new_from_buffer(bytes.data(), bytes.size(), "",
                                             options()->set("page", band - 1)));
    if (chosen.back().width() != image.width() ||
        chosen.back().height() != image.height() || chosen.back().bands() != 1)
      return absl::FailedPreconditionError(
          "has pages of several shapes. Use --bands=1.");
  }
  return Colours{VImage::bandjoin(chosen)};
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

bool HasPictureExtension(const std::filesystem::path& path) {
  return std::ranges::count(
             kExtensions, absl::AsciiStrToLower(path.extension().native())) > 0;
}

bool IsPicture(const std::filesystem::path& path) {
  if (HasPictureExtension(path)) return true;
  if (std::error_code error; !is_regular_file(path, error)) return false;
  StartVips();
  return HasLoader(vips::VSource(vips_source_new_from_file(path.c_str())));
}

absl::StatusOr<RgbImage> DecodeBytes(std::string_view bytes,
                                     const std::string& name,
                                     const Decoding& decoding) {
  if (const std::string fault = FailedDownload(bytes); !fault.empty())
    return InputError(name, " ", fault);
  if (decoding.bands.empty() &&
      (decoding.orientation == Orientation::kAsStored ||
       bytes.find("Exif") == std::string_view::npos)) {
    if (std::optional<RgbImage> image = DecodePlainJpeg(bytes))
      return *std::move(image);
  }
  return DecodeWithVips(bytes, name, decoding);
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

std::string EncodePicture(const RgbImage& image, const char* format) {
  StartVips();
  g_autofree void* data = nullptr;
  size_t size = 0;
  VImage::new_from_memory(const_cast<uint8_t*>(image.pixels.data()),
                          image.pixels.size(), image.width, image.height, 3,
                          VIPS_FORMAT_UCHAR)
      .write_to_buffer(format, &data, &size);
  return {static_cast<const char*>(data), size};
}

absl::StatusOr<RgbImage> DecodeWithVips(std::string_view bytes,
                                        const std::string& name,
                                        const Decoding& decoding) {
  // libvips' own error text is shared by all threads, so it cannot be quoted.
  try {
    const absl::StatusOr<Colours> colours = Load(bytes, decoding.bands);
    if (!colours.ok())
      return absl::Status(colours.status().code(),
                          absl::StrCat(name, " ", colours.status().message()));
    if (colours->bands.format() != VIPS_FORMAT_UCHAR && !decoding.range) {
      return absl::OutOfRangeError(
          name +
          " has more than 8 bits, and floating-point pictures leave the range "
          "open. Give the values of black and white, as in --range=0,1.");
    }
    VImage image = ToRgb(*colours, decoding.range);
    if (decoding.orientation == Orientation::kUpright &&
        vips_image_get_orientation(image.get_image()) != 1) {
      image = image.copy_memory().autorot();
    }
    return Render(image);
  } catch (const vips::VError&) {
    return InputError(name, " is damaged or cut short");
  }
}

std::vector<double> SampleValues(std::string_view bytes,
                                 const std::vector<int>& bands) {
  try {
    const absl::StatusOr<Colours> colours = Load(bytes, bands);
    if (!colours.ok() || colours->bands.format() == VIPS_FORMAT_UCHAR)
      return {};
    const VImage& all = colours->bands;
    if (vips_band_format_isint(all.format()) == 0) return {NAN};
    const VImage some = all.subsample((all.width() - 1) / kSampleSide + 1,
                                      (all.height() - 1) / kSampleSide + 1)
                            .cast(VIPS_FORMAT_DOUBLE)
                            .copy_memory();
    const auto* first = static_cast<const double*>(some.data());
    std::vector<double> values(
        first, first + some.width() * some.height() * some.bands());
    // Sensors and maps write these where they are saturated or have no data.
    const double most = vips_image_get_format_max(all.format());
    const auto is_mark = [&](double v) {
      return v == most || v == -most - 1 || v == -9999;
    };
    if (!std::ranges::all_of(values, is_mark)) std::erase_if(values, is_mark);
    return values;
  } catch (const vips::VError&) {
    return {};  // decoding will report it
  }
}

}  // namespace fsl
