#include "tests/importers/pictures.h"

#include <string>

#include "fsl/importers/pictures/decode.h"
#include "fsl/importers/pictures/resize.h"
#include "tests/packs/scratch.h"

namespace fsl {
namespace {

using vips::VImage;

class DecodeTest : public ScratchTest {
 protected:
  // Always under a name that says JPEG.
  static absl::StatusOr<RgbImage> Decode(
      const std::string& bytes,
      Orientation orientation = Orientation::kUpright) {
    return DecodeBytes(bytes, "a[1].JPEG",
                       {orientation, {}, ValueRange{0, 65535}});
  }
};

TEST_F(DecodeTest, TheQuickWayWithJpegsAgreesWithLibvips) {
  const VImage base = Plain(37, 21, {100, 128, 150});
  const VImage noisy =
      (base + VImage::gaussnoise(
                  37, 21, VImage::option()->set("mean", 0)->set("seed", 1)))
          .cast(VIPS_FORMAT_UCHAR);
  for (const std::string& bytes :
       {Encode(noisy, ".jpg"), Encode(noisy, ".jpg[Q=95]"),
        Encode(noisy, ".jpg[interlace]"),
        Encode(noisy.colourspace(VIPS_INTERPRETATION_B_W), ".jpg")}) {
    EXPECT_EQ(DecodePlainJpeg(bytes).value().pixels,
              DecodeWithVips(bytes, "").value().pixels);
    EXPECT_FALSE(DecodePlainJpeg(bytes.substr(0, bytes.size() - 40)));
  }
  EXPECT_FALSE(DecodePlainJpeg(
      Encode(noisy.colourspace(VIPS_INTERPRETATION_CMYK), ".jpg")));
}

TEST_F(DecodeTest, NumbersAreNoPicture) {
  EXPECT_FALSE(IsPicture(Write("labels.txt", "1 1\n2\n")));
  EXPECT_FALSE(Decode("1 1\n2\n").ok());
}

TEST_F(DecodeTest, EveryKindBecomesRgb) {
  const VImage red = Plain(9, 300, {200, 60, 60});
  const auto grey = [](const std::vector<double>& colour) {
    return Plain(9, 300, colour, VIPS_INTERPRETATION_B_W);
  };
  const struct {
    VImage image;
    const char* format;
    std::vector<int> colour;
    int tolerance = 3;
  } cases[] = {
      {red, ".jpg", {200, 60, 60}},
      {red, ".jpg[interlace]", {200, 60, 60}},
      {red, ".png", {200, 60, 60}},
      {red, ".webp", {200, 60, 60}},
      {red, ".tif", {200, 60, 60}},
      {Plain(9, 300, {5, 180, 180, 51}, VIPS_INTERPRETATION_CMYK),
       ".jpg",
       {200, 60, 60}},
      {red.colourspace(VIPS_INTERPRETATION_RGB16), ".png", {200, 60, 60}},
      {red.bandjoin(0), ".png", {200, 60, 60}},
      {grey({90}), ".jpg", {90, 90, 90}},
      {grey({0, 128}), ".png", {127, 127, 127}},
      {grey({255}), ".png[bitdepth=1]", {255, 255, 255}},
  };
  for (const auto& [image, format, colour, tolerance] : cases) {
    SCOPED_TRACE(testing::Message() << format << " " << image.bands());
    const RgbImage decoded = Decode(Encode(image, format)).value();
    EXPECT_EQ(decoded.width, 9);
    ASSERT_EQ(decoded.pixels.size(), 9 * 300 * 3);
    for (int c = 0; c < 3; ++c) {
      EXPECT_NEAR(decoded.pixels.end()[c - 3], colour[c], tolerance);
    }
  }
}

TEST_F(DecodeTest, RotatesOnlyOnRequest) {
  VImage image =
      Plain(16, 16, {0, 0, 0})
          .join(Plain(16, 16, {255, 255, 255}), VIPS_DIRECTION_HORIZONTAL)
          .copy();
  image.set("orientation", 6);  // the left side is the top
  const std::string bytes = Encode(image, ".jpg");
  EXPECT_EQ(Decode(bytes, Orientation::kAsStored).value().width, 32);
  const RgbImage upright = Decode(bytes).value();
  EXPECT_EQ(upright.width, 16);
  EXPECT_LT(upright.pixels.front(), 5);
  EXPECT_GT(upright.pixels.back(), 250);
}

TEST_F(DecodeTest, NamesTheCause) {
  EXPECT_THAT(Decode(""), FailsWith("a[1].JPEG is empty"));
  EXPECT_THAT(Decode("some notes"), FailsWith("is not a readable JPEG"));
  const VImage noise =
      (Plain(200, 200, {0, 0, 0}) + VImage::gaussnoise(200, 200))
          .cast(VIPS_FORMAT_UCHAR);
  for (const char* format : {".jpg", ".png", ".webp"}) {
    const std::string bytes = Encode(noise, format);
    EXPECT_THAT(Decode(bytes.substr(0, bytes.size() - 500)),
                FailsWith("cut short"))
        << format;
  }
  std::string huge = Encode(noise, ".jpg");
  huge.replace(huge.find("\xFF\xC0") + 5, 4, "\x7F\xFF\x7F\xFF");  // its sides
  EXPECT_THAT(Decode(huge), FailsWith("32767 x 32767 pixels"));
}

TEST_F(DecodeTest, KnowsPicturesByNameOrContent) {
  EXPECT_TRUE(IsPicture(Write("broken.JPG", "text")));
  EXPECT_TRUE(IsPicture(Write("0001", Encode(Plain(2, 2, {0, 0, 0}), ".png"))));
  EXPECT_FALSE(IsPicture(Write("LICENSE", "text")));
}

// The sums are of Pillow's Image.resize(BILINEAR), cut as torchvision's
// CenterCrop does.
TEST(ResizeTest, EqualsPillow) {
  const struct {
    int width, height, size;
    int64_t weighted_sum;
  } cases[] = {
      {500, 375, 84, 26441235050}, {333, 500, 84, 26440739003},
      {95, 92, 84, 26432816257},   {50, 70, 84, 26399984747},
      {1, 300, 84, 31228843464},   {105, 105, 28, 326568835},
      {64, 64, 84, 26475205876},
  };
  for (const auto& [width, height, size, weighted_sum] : cases) {
    RgbImage image = {width, height, {}};
    for (int64_t i = 0; i < width * height * 3; ++i) {
      image.pixels.push_back(i * i % 251);
    }
    image =
        ApplyResizeRule(image, ChooseResizeRule(width, height, size, 0), size);
    int64_t sum = 0;
    for (int64_t i = 0; i < std::ssize(image.pixels); ++i) {
      sum += (i + 1) * image.pixels[i];
    }
    EXPECT_EQ(sum, weighted_sum) << width << " x " << height;
  }
}

TEST(ResizeTest, CropsSquaresOnlyAmongABenchmarksOriginals) {
  EXPECT_EQ(ChooseResizeRule(500, 500, 84, 0), ResizeRule::kWhole);
  EXPECT_EQ(ChooseResizeRule(500, 500, 84, 84), ResizeRule::kCentre);
  EXPECT_EQ(ChooseResizeRule(84, 84, 32, 84), ResizeRule::kWhole);
  EXPECT_EQ(ChooseResizeRule(224, 224, 224, 84), ResizeRule::kKeep);
}

}  // namespace
}  // namespace fsl
