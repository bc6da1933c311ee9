#include <string>
#include <vector>

#include "fsl/base/files.h"
#include "fsl/packs/catalog.h"
#include "fsl/packs/pack_layout.h"
#include "fsl/packs/pack_reader.h"
#include "fsl/packs/pack_writer.h"
#include "tests/packs/scratch.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;
using testing::Each;
using testing::ElementsAre;
using testing::FieldsAre;

// Plain 8 x 8 images. It was written by version 1 and is never made again.
constexpr char kSample[] = "tests/packs/version1.pack";
constexpr char kSampleFingerprint[] =
    "220eff0ccc3679d4c661188e93693ec6f9824fbd222edc41508f271bb5c1b62e";

std::string SampleBytes() { return ReadFile(kSample, 1 << 20).value(); }

std::vector<uint8_t> Plain(uint8_t red, uint8_t green, uint8_t blue) {
  std::vector<uint8_t> pixels;
  for (int i = 0; i < 64; ++i) pixels.insert(pixels.end(), {red, green, blue});
  return pixels;
}

class PackFileTest : public ScratchTest {
 protected:
  struct Class {
    std::string name;
    Split split;
    std::vector<std::vector<uint8_t>> images;
  };

  std::string Fingerprint(const std::vector<Class>& classes) {
    const auto writer = PackWriter::Create(Path("a.pack"), 8, 4).value();
    for (const auto& [name, split, images] : classes) {
      std::vector<PackImage> named;
      named.reserve(images.size());
      for (const auto& pixels : images)
        named.push_back({pixels, name + std::to_string(named.size())});
      EXPECT_TRUE(writer->AddClass(name, split, named).ok());
    }
    EXPECT_TRUE(
        writer->Finish({.benchmark = "bench", .resize_rule = "rule"}).ok());
    return OpenPack(Path("a.pack")).value().info().fingerprint;
  }

  absl::StatusOr<Pack> Open(std::string_view bytes) {
    return OpenPack(Write("a.pack", bytes));
  }
};

TEST_F(PackFileTest, OpensVersion1) {
  const Pack pack = OpenPack(kSample).value();
  EXPECT_EQ(pack.info().fingerprint, kSampleFingerprint);
  EXPECT_EQ(pack.info().size, 8);
  EXPECT_EQ(pack.info().largest_source, 16);
  EXPECT_THAT(pack.info().classes,
              ElementsAre(FieldsAre("blue", Split::kTest, 0, 1),
                          FieldsAre("green", Split::kVal, 1, 1),
                          FieldsAre("red", Split::kTrain, 2, 2)));
  EXPECT_THAT(pack.Pixels(1), testing::ElementsAreArray(Plain(0, 255, 0)));
  EXPECT_THAT(pack.Files(), ElementsAre("", "", "", ""));
}

TEST_F(PackFileTest, FingerprintCoversPixelsNamesAndSplitButNotOrder) {
  const std::vector<Class> sample = {
      {"blue", Split::kTest, {Plain(0, 0, 255)}},
      {"green", Split::kVal, {Plain(0, 255, 0)}},
      {"red", Split::kTrain, {Plain(255, 0, 0), Plain(128, 0, 0)}}};
  std::vector<std::vector<Class>> changed(4, sample);
  std::swap(changed[0][2].images[0], changed[0][2].images[1]);
  changed[1][2].images[1].back() = 1;
  changed[2][0].name = "azure";
  changed[3][0].split = Split::kVal;
  EXPECT_EQ(Fingerprint(sample), kSampleFingerprint);
  EXPECT_EQ(Fingerprint(changed[0]), kSampleFingerprint);
  for (int i = 1; i < 4; ++i) {
    EXPECT_NE(Fingerprint(changed[i]), kSampleFingerprint) << i;
  }
}

TEST_F(PackFileTest, RefusesEveryTruncation) {
  const std::string bytes = SampleBytes();
  for (size_t length = 8; length < bytes.size(); ++length) {
    ASSERT_THAT(Open(bytes.substr(0, length)), FailsWith("is cut short"));
  }
}

TEST_F(PackFileTest, RefusesForeignNewerAndDamagedFiles) {
  EXPECT_THAT(Open(""), FailsWith("a.pack is not a pack"));
  EXPECT_THAT(Open("<!DOCTYPE html>"), FailsWith("a.pack is not a pack"));
  EXPECT_THAT(Open(SampleBytes().replace(8, 1, "\2")), FailsWith("version 2"));
  EXPECT_THAT(Open(SampleBytes() + "x"), FailsWith("is damaged"));
  std::string more_images = SampleBytes();
  ++more_images.back();  // the last class's count
  EXPECT_THAT(Open(more_images), FailsWith("is damaged"));
}

TEST_F(PackFileTest, UnfinishedWriterLeavesTheOldPack) {
  const fs::path path = Write("a.pack", SampleBytes());
  {
    const auto writer = PackWriter::Create(path, 8, 1).value();
    const PackImage images[] = {{Plain(1, 2, 3)}};
    ASSERT_TRUE(writer->AddClass("x", Split::kTrain, images).ok());
    EXPECT_THAT(PackWriter::Create(path, 8, 1), FailsWith("Another import"));
  }
  EXPECT_EQ(OpenPack(path).value().info().fingerprint, kSampleFingerprint);
  EXPECT_FALSE(fs::exists(Path("a.pack.partial")));
}

TEST_F(PackFileTest, ReusesAKilledWritersFile) {
  Write("a.pack.partial", std::string(10000, 'x'));
  Fingerprint({{"grey", Split::kTrain, {Plain(7, 7, 7)}}});
  const Pack pack = OpenPack(Path("a.pack")).value();
  EXPECT_THAT(pack.Pixels(0), Each(7));
  EXPECT_THAT(pack.Files(), ElementsAre("grey0"));
  EXPECT_EQ(pack.info().benchmark, "bench");
  EXPECT_EQ(pack.info().resize_rule, "rule");
  EXPECT_FALSE(fs::exists(Path("a.pack.partial")));
}

TEST_F(PackFileTest, RefusesAPackLargerThanTheDisk) {
  EXPECT_THAT(PackWriter::Create(Path("a.pack"), 1024, int64_t{1} << 40),
              FailsWith("MB are free"));
}

using CatalogTest = ScratchTest;

TEST_F(CatalogTest, FindsDatasetsByName) {
  for (const char* file : {"d/z.pack", "d/a.b.pack", "d/c.pack.partial"}) {
    Write(file, SampleBytes());
  }
  EXPECT_THAT(DatasetNames(Path("d")), ElementsAre("demo", "a.b", "z"));
  EXPECT_EQ(OpenDataset(Path("d"), "a.b").value().images(), 4);
  EXPECT_EQ(OpenDataset(Path("absent"), "demo").value().images(), 6000);

  const absl::StatusOr<Pack> missing = OpenDataset(Path("d"), "cub");
  EXPECT_TRUE(absl::IsNotFound(missing.status()));
  EXPECT_THAT(missing, FailsWith("demo, a.b, z"));
  EXPECT_THAT(missing, FailsWith("tools/bazel run //tools:fsl -- data import "
                                 "PATH --name=cub"));
}

TEST_F(CatalogTest, MapsAPackOnceAndRefusesDamagedPixels) {
  std::string bytes = SampleBytes();
  Write("d/a.pack", bytes);
  const Pack first = OpenDataset(Path("d"), "a").value();
  EXPECT_EQ(OpenDataset(Path("d"), "a").value().Pixels(0).data(),
            first.Pixels(0).data());
  bytes[sizeof(PackPreamble) + 500] ^= 1;
  fs::rename(Write("d/changed", bytes), Path("d/a.pack"));
  EXPECT_THAT(OpenDataset(Path("d"), "a"), FailsWith("a.pack is damaged"));
  EXPECT_EQ(PeekDataset(Path("d"), "a").value().images(), 4);
}

TEST_F(CatalogTest, RefusesUnsafeNames) {
  for (const char* name :
       {"demo", "", "../x", "a/b", ".x", "-x", "a b", "a=b"}) {
    EXPECT_FALSE(DatasetPath("d", name).ok()) << name;
  }
  EXPECT_EQ(DatasetPath("d", "鳥_v1.2").value(), "d/鳥_v1.2.pack");
}

}  // namespace
}  // namespace fsl
