// Pictures of more than 8 bits, or of other bands than red, green and blue.

#include <tiffio.h>

#include "fsl/importers/loose_pictures.h"
#include "fsl/importers/pictures/value_range.h"
#include "tests/importers/fixture.h"

namespace fsl {
namespace {

using testing::Contains;
using testing::FieldsAre;
using testing::HasSubstr;
using vips::VImage;

// From 30 to 226, and otherwise for each `turn`.
VImage Ramp(int turn) {
  Plain(1, 1, {0});  // starts libvips
  const VImage place = VImage::xyz(8, 8);
  return (place[turn % 2] * 24 + place[1 - turn % 2] * 4 + 30)
      .cast(VIPS_FORMAT_UCHAR)
      .copy(VImage::option()->set("interpretation", VIPS_INTERPRETATION_B_W));
}

class SensorsTest : public FormsTest {
 protected:
  // With bands that are not alpha, which libvips cannot write.
  void Tiff(const std::string& name, const VImage& image, int colours) {
    const VImage pixels = image.copy_memory();
    const std::unique_ptr<TIFF, decltype(&TIFFClose)> file(
        TIFFOpen(Write(name, "").c_str(), "w"), TIFFClose);
    const int bytes = vips_format_sizeof(image.format());
    const std::vector<uint16_t> extra(image.bands() - colours);
    for (const auto& [tag, value] :
         {std::pair<int, int>(TIFFTAG_IMAGEWIDTH, 8),
          {TIFFTAG_IMAGELENGTH, 8},
          {TIFFTAG_SAMPLESPERPIXEL, image.bands()},
          {TIFFTAG_BITSPERSAMPLE, 8 * bytes},
          {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
          {TIFFTAG_SAMPLEFORMAT,
           vips_band_format_isuint(image.format()) != 0  ? SAMPLEFORMAT_UINT
           : vips_band_format_isint(image.format()) != 0 ? SAMPLEFORMAT_INT
                                                         : SAMPLEFORMAT_IEEEFP},
          {TIFFTAG_PHOTOMETRIC,
           colours == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK}})
      TIFFSetField(file.get(), tag, value);
    if (!extra.empty())
      TIFFSetField(file.get(), TIFFTAG_EXTRASAMPLES,
                   static_cast<int>(extra.size()), extra.data());
    TIFFWriteEncodedStrip(file.get(), 0, const_cast<void*>(pixels.data()),
                          64 * bytes * image.bands());
  }

  // Whether two classes of such pictures come out as the ramps themselves.
  std::string Outcome(const std::function<VImage(VImage)>& change,
                      int colours = 1) {
    for (const int turn : {0, 1}) {
      Write(absl::StrCat("plain/", turn, "/1.png"), Encode(Ramp(turn), ".png"));
      Tiff(absl::StrCat("odd/", turn, "/1.tif"), change(Ramp(turn)), colours);
    }
    ImportOptions usual{Path("plain"), Path("data"), "plain", 8};
    usual.overwrite = true;
    const absl::StatusOr<Pack> odd = Import("odd");
    if (!odd.ok()) return Summary(odd);
    return odd->info().fingerprint == ImportDataset(usual)->info().fingerprint
               ? "plain"
               : "other";
  }
};

TEST_F(SensorsTest, TheSetsBitsAreFound) {
  for (const auto& [gain, offset, format] :
       {std::tuple(1, 0, VIPS_FORMAT_USHORT),
        {4, 0, VIPS_FORMAT_USHORT},
        {257, 0, VIPS_FORMAT_USHORT},
        {8, -1024, VIPS_FORMAT_SHORT},
        {16, 0, VIPS_FORMAT_INT}}) {
    EXPECT_EQ(Outcome([&](const VImage& v) {
                return (v * gain + offset).cast(format);
              }),
              "plain")
        << gain;
  }
  EXPECT_THAT(notes_, Contains(HasSubstr("0 is black and 4095 white")));
  EXPECT_THAT(Import("odd")->info().range.value(), FieldsAre(0, 4095));
}

TEST_F(SensorsTest, ADarkPictureStaysDarkerThanALightOne) {
  Tiff("set/a/1.tif", Ramp(0).cast(VIPS_FORMAT_USHORT), 1);
  Tiff("set/b/1.tif", (Ramp(0) * 16).cast(VIPS_FORMAT_USHORT), 1);
  const Pack pack = Import("set").value();
  EXPECT_EQ(pack.Pixels(0).back(), 226 / 16);
  EXPECT_EQ(pack.Pixels(1).back(), 226);
  // A query takes the examples' range, whatever the other queries are.
  LoosePictures examples =
                    LoosePictures::InClassFolders(Path("set"), 9).value(),
                query = LoosePictures::Below(Path("set/a/1.tif")).value();
  const std::vector<int64_t> first = {0};
  examples.Use({8});
  examples.Read(first);
  query.Use({8, {.range = examples.range()}});
  EXPECT_EQ(query.Read(first)[0].value().pixels.back(), 226 / 16);
}

TEST(ValueRangeTest, IgnoresHotPixelsAndStretchesANarrowBand) {
  std::vector<double> values(2000, 100);
  values[0] = 65535;
  EXPECT_THAT(UsualValues(values), FieldsAre(100, 65535));
  std::fill(values.begin() + 1000, values.end(), 4000);
  EXPECT_THAT(UsualValues(values), FieldsAre(100, 4000));
  std::vector<ValueRange> pictures(200, {32000, 34000});
  pictures[7] = {0, 65535};
  EXPECT_THAT(CommonRange(pictures), FieldsAre(32000, 34000));
}

TEST_F(SensorsTest, ARangeMayBeGivenAndFloatsNeedOne) {
  const auto floats = [](const VImage& v) { return v / 255; };
  EXPECT_THAT(Outcome(floats), HasSubstr("--range=0,1"));
  options_.range = {0, 1};
  EXPECT_EQ(Outcome(floats), "plain");
  const auto twelvefold = [](const VImage& v) {
    return (v * 12).cast(VIPS_FORMAT_USHORT);
  };
  EXPECT_THAT(Outcome(twelvefold), HasSubstr("blank"));
  options_.range = {0, 3060};
  EXPECT_EQ(Outcome(twelvefold), "plain");
}

TEST_F(SensorsTest, OnlyAlphaIsAlpha) {
  const auto after_infrared = [](const VImage& v) {
    return VImage::bandjoin({v.invert(), v, v, v, v.invert()});
  };
  EXPECT_EQ(Outcome(
                [](const VImage& v) {
                  return VImage::bandjoin({v, v, v, v.invert()});
                },
                3),
            "plain");
  EXPECT_THAT(Outcome([](const VImage& v) { return v.bandjoin(v); }),
              HasSubstr("1.tif has 2 bands"));
  EXPECT_THAT(Outcome(after_infrared), HasSubstr("--bands=4,3,2"));
  options_.bands = {4, 3, 2};
  EXPECT_EQ(Outcome(after_infrared), "plain");
  options_.bands = {2};
  EXPECT_EQ(Outcome(after_infrared), "plain");
  options_.bands = {6};
  EXPECT_THAT(Outcome(after_infrared), HasSubstr("has no band 6"));
}

TEST_F(SensorsTest, MarksPagesAndFalseAlphaSpoilNothing) {
  Tiff("set/a/1.tif",
       (Ramp(0) > 60).ifthenelse(Ramp(0) * 8, -32768).cast(VIPS_FORMAT_SHORT),
       1);
  const VImage deep = (Ramp(1) * 8)
                          .cast(VIPS_FORMAT_USHORT)
                          .copy(VImage::option()->set(
                              "interpretation", VIPS_INTERPRETATION_GREY16));
  Write("set/b/1.tif", Encode(deep.bandjoin(2047), ".tif"));
  const Pack pack = Import("set").value();
  EXPECT_EQ(pack.Pixels(0).back(), 226);
  EXPECT_EQ(pack.Pixels(1).front(), 30);
  EXPECT_THAT(DecodeBytes(Encode(Ramp(0).bandjoin(Ramp(1)), ".tif"), ""),
              FailsWith("looks like data"));
  const std::string pages =
      Encode(Ramp(0).join(Ramp(0).invert(), VIPS_DIRECTION_VERTICAL),
             ".tif[page-height=8]");
  EXPECT_THAT(DecodeBytes(pages, ""), FailsWith("has 2 pages"));
  EXPECT_EQ(DecodeBytes(pages, "", {.bands = {2}}).value().pixels[0], 225);
}

TEST(TransparencyTest, ADrawingIsKeptWhateverItsColour) {
  const VImage stroke = Ramp(0) > 128;
  for (const char* format : {".png", ".tif"}) {
    for (const double ink : {0, 255}) {
      const RgbImage image =
          DecodeBytes(
              Encode(Plain(8, 8, {ink, ink, ink}).bandjoin(stroke), format), "")
              .value();
      EXPECT_EQ(image.pixels.front(), 255 - ink) << format;
      EXPECT_EQ(image.pixels.back(), ink) << format;
    }
  }
}

TEST(BmpTest, IsReadAndOtherFormatsOfImageMagickAreNot) {
  // One pixel, whose last bytes are blue, green, red and padding.
  constexpr char kBmp[] =
      "BM\x3a\0\0\0\0\0\0\0\x36\0\0\0\x28\0\0\0\1\0\0\0\1\0\0\0\1\0\x18\0"
      "\0\0\0\0\4\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\3\2\1";
  EXPECT_THAT(DecodeBytes({kBmp, sizeof kBmp}, "").value().pixels,
              testing::ElementsAre(1, 2, 3));
  EXPECT_THAT(DecodeBytes({kBmp, 40}, "a.bmp"), FailsWith("a.bmp is damaged"));
  EXPECT_THAT(DecodeBytes("P3 1 1 255 1 2 3\n", "a.ppm"),
              FailsWith("not a readable"));
}

}  // namespace
}  // namespace fsl
