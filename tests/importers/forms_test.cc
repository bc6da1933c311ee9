// Each form of data set, from its files to a pack.

#include "absl/strings/str_format.h"
#include "fsl/base/files.h"
#include "fsl/importers/benchmarks/benchmarks.h"
#include "tests/importers/fixture.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(FormsTest, ArchivesAndPicklesOfTheSameImagesHaveOneFingerprint) {
  const absl::StatusOr<Pack> zip = Import("set.zip");
  ASSERT_EQ(Summary(zip), "a:2:train b:2:train é:2:val 鳥 d:2:test");
  EXPECT_THAT(zip->Pixels(0).subspan(3, 3),
              ElementsAre(testing::Ge(200), 5, 92));
  for (const char* form :
       {"set.tar.xz", "ren", "python2", "lee", "tiered_png"}) {
    const absl::StatusOr<Pack> pack = Import(form);
    ASSERT_EQ(Summary(pack), Summary(zip)) << form;
    EXPECT_EQ(pack->info().fingerprint, zip->info().fingerprint) << form;
  }
  EXPECT_EQ(std::distance(fs::directory_iterator(Path("data")), {}), 1);
}

TEST_F(FormsTest, RedStaysRedInArraysOfOtherOrders) {
  const Pack tiered = Import("tiered_npz").value();
  EXPECT_EQ(tiered.Classes(Split::kTrain).size(), 2);
  for (int i = 0; i < 8; ++i)
    EXPECT_THAT(tiered.Pixels(i).subspan(3, 3),
                ElementsAre(testing::Ge(200), 5, 92));
  const absl::StatusOr<Pack> cifar = Import("cifar");
  ASSERT_EQ(Summary(cifar), "apple:1:train bed:1:train");  // and a copy
  EXPECT_THAT(cifar->Pixels(1).first(3), ElementsAre(200, 10, 92));
  options_.bgr = false;
  EXPECT_EQ(Import("tiered_npz")->Pixels(0)[0], 92);
}

TEST_F(FormsTest, AFolderOfArchivesIsUnpackedBesideItsLists) {
  Copy("set.zip", "download/images.zip");
  Write("download/labels.csv", "file,label\na/0.png,x\nb/2.png,y\nb/9.png,y\n");
  EXPECT_THAT(Import("download"),
              FailsWith(Path("download/labels.csv: line 4").string()));
  fs::remove(Path("download/labels.csv"));
  EXPECT_THAT(Summary(Import("download")), HasSubstr("é:2:val"));
}

TEST_F(FormsTest, FailedDownloadsAreCalledThat) {
  const std::string pickle = "bad/mini-imagenet-cache-train.pkl";
  Write(pickle, "\n<!DOCTYPE HTML><html>");
  EXPECT_THAT(Import("bad"), FailsWith(pickle + " is a web page"));
  Write(pickle, ReadFile(kSamples / "ren/mini-imagenet-cache-test.pkl", 1 << 20)
                    ->substr(0, 400));
  EXPECT_THAT(Import("bad"), FailsWith(pickle + " is cut short"));
  Write("lfs.zip", "version https://git-lfs.github.com/spec/v1\n");
  EXPECT_THAT(Import("lfs.zip"), FailsWith("lfs.zip is a Git LFS pointer"));
  Write("cut.tar.xz",
        ReadFile(kSamples / "set.tar.xz", 1 << 20)->substr(0, 300));
  EXPECT_THAT(Import("cut.tar.xz"), FailsWith("Download it again"));
  EXPECT_THAT(Import("escape.tar.xz"),
              FailsWith("outside the archive's folder"));
  EXPECT_TRUE(fs::is_empty(Path("data")));
}

TEST_F(FormsTest, ListedFilesAreFoundWhereverTheyWereMoved) {
  Pictures({"now/x/1.png", "now/y/1.png", "now/Z.PNG"});
  Write("lists/base.json",
        R"({"label_names": ["x", "unused", "y"], "image_labels": [2, 0],
        "image_names": ["/home/a/set/y/1.png", "D:\\set\\x\\1.png"]})");
  Write(
      "lists/novel.json",
      R"({"label_names": ["z"], "image_labels": [0], "image_names": ["/home/a/z.png"]})");
  EXPECT_THAT(Import("lists"), FailsWith("--pictures"));
  options_.pictures = Path("now");
  const Pack pack = Import("lists").value();
  EXPECT_EQ(pack.Classes(Split::kTest).at(0).name, "z");
  EXPECT_THAT((std::vector{pack.Pixels(0)[0], pack.Pixels(1)[0]}),
              ElementsAre(1, 2));

  const auto table = [&](const std::string& rows) {
    Write("t.csv", "file;label;split\nz;z;Test\n" + rows);
    return Summary(Import("t.csv"));
  };
  EXPECT_EQ(table("x/1.png;x;train"), "x:1:train z:1:test");
  EXPECT_THAT(table("1.png;x;train"), HasSubstr("line 3: 1.png could be"));
  EXPECT_THAT(table("./Z.PNG;x;train"), HasSubstr("already listed"));
  EXPECT_THAT(table("x/1.png;x;other"), HasSubstr("not train, val or test"));
  EXPECT_THAT(table("x/z.png;x;val\nx/1.png;x;val\n5;x;val"),
              AllOf(HasSubstr("line 3: x/z.png"), HasSubstr("line 5: 5")));
}

TEST_F(FormsTest, AStrayTableOrAMissingFolderChangesNoLabel) {
  Pictures({"own/a/1.png", "own/a/2.png", "own/A./3.png", "own/A./4.png"});
  Write("own/train.csv", "epoch,loss\n1,2\n");
  Write("own/notes.csv", "file,label\n1.png,x\nc/3.png,c\n");
  EXPECT_EQ(Summary(Import("own")), "A.:2:train a:2:train");
  EXPECT_THAT(notes_, Contains(HasSubstr("\"A.\" and \"a\" are two classes")));
  EXPECT_THAT(Import("own/notes.csv"), FailsWith("line 3: c/3.png"));
  Write("own/notes.csv", "file,label\n1.png,x\n3.png,c\n");
  EXPECT_EQ(Summary(Import("own/notes.csv")), "c:1:train x:1:train");
  EXPECT_THAT(notes_, Contains(HasSubstr("left out: 2.")));
}

TEST_F(FormsTest, TieredImageNetsWordsBecomeItsOwnIdsUnderAnyPrefix) {
  for (const std::string file : {"train_labels.pkl", "train_images_png.pkl"})
    Copy("tiered_png/" + file, "z/tiered-imagenet-" + file);
  Write("z/tiered-imagenet-class_names.txt", "the a\nthe a\nthe a\nthe b\n");
  Write("z/tiered-imagenet-synsets.txt", "n1\nn02012849\nn03126707\nn2\n");
  EXPECT_EQ(Summary(Import("z")), "n02012849:2:train n2:2:train");
}

TEST_F(FormsTest, RavisNamesAreRanksAmongImageNetsFiles) {
  Pictures({"in/n01532829/n01532829_10.JPEG", "in/n01532829/n01532829_9.JPEG",
            "in/other.png"});
  Write("in/split/train.csv",
        "filename,label\nn0153282900000001.jpg,n01532829\n");
  Write("in/split/test.csv", "filename,label\nother.png,other\n");
  EXPECT_EQ(Import("in").value().Pixels(0)[0], 2);
}

TEST_F(FormsTest, MetaAlbumMayRenameItsColumns) {
  Pictures({"album/images/1.JPG", "album/images/2.jpg"});
  Write("album/labels.csv", "PIC,CATEGORY,KIND\n1.jpg,no,a\n2.jpg,no,b\n");
  Write("album/info.json",
        R"({"image_column_name": "PIC", "category_column_name": "KIND"})");
  EXPECT_EQ(Summary(Import("album")), "a:1:train b:1:train");
}

TEST_F(FormsTest, IsicAndChestXAreAllTestClasses) {
  std::string isic = "image,MEL,NV,BCC,AKIEC,BKL,DF,VASC\n",
              chest =
                  "Image Index,Finding Labels,OriginalImage[Width,Height],\n"
                  "9.png,Mass|Nodule,1,1\n9.png,Pneumonia,1,1\n";
  int i = 0;
  for (const auto& [finding, split] : FindBenchmark("chestx")->splits) {
    Pictures({absl::StrCat("isic/Input/ISIC_", i, ".jpg"),
              absl::StrCat("chest/images_00", i, "/images/", i, ".png")});
    absl::StrAppend(&isic, "ISIC_", i);
    for (int j = 0; j < 7; ++j) isic += i == j ? ",1.0" : ",0.0";
    isic += "\n";
    absl::StrAppend(&chest, i++, ".png,", finding, ",1,1\n");
  }
  Write("isic/Truth/ISIC2018_Task3_Training_GroundTruth.csv", isic);
  Write("chest/Data_Entry_2017_v2020.csv", chest);
  const Pack skin = Import("isic").value();
  EXPECT_EQ(skin.info().benchmark, "isic");
  EXPECT_EQ(skin.Pixels(skin.Classes(Split::kTest).at(4).first)[0], 1);  // MEL
  EXPECT_THAT(skin.info().departures,
              ElementsAre("The data has 7 images, and isic has 10015."));
  EXPECT_EQ(Import("chest").value().Classes(Split::kTest).size(), 7);
}

TEST_F(FormsTest, CarsAreSplitByTheirNumbers) {
  for (const std::string file : {"cars_train_annos.mat", "cars_meta.mat"})
    Copy("cars/" + file, "stanford/devkit/" + file);
  for (int i = 0; i < 8; ++i) {
    Pictures({absl::StrFormat("stanford/cars_train/%05d.jpg", i),
              absl::StrFormat("stanford/cars_test/%05d.jpg", i)});
  }
  EXPECT_EQ(Summary(Import("stanford")),
            "Ace:2:train Bug:2:test Ram C/V:2:val Zed:2:train");
}

TEST_F(FormsTest, CubsSplitAndCropAreOptionsThatThePackRecords) {
  const auto bird = [](double level) {
    return Encode(Plain(30, 30, {9, 9, 9})
                      .insert(Plain(8, 8, {level, level, level}), 3, 20),
                  ".png");
  };
  std::string names, boxes;
  for (int i = 1; i <= 200; ++i) {
    const std::string file = absl::StrFormat(
        "%03d.%s/%d.jpg", i, i == 1 ? "Black_footed_Albatross" : "Bird", i);
    Write("CUB/images/" + file, bird(i == 2 ? 14 : 10 + i));
    absl::StrAppend(&names, i, " ", file, "\r\n");
    absl::StrAppend(&boxes, i, " 3.0 20.0 8.0 8.0\n");
  }
  Write("CUB/images.txt", names);
  Write("CUB/bounding_boxes.txt", boxes);
  const Pack whole = Import("CUB").value();
  EXPECT_EQ(whole.info().benchmark, "cub");
  EXPECT_EQ(whole.Classes(Split::kVal).at(0).name, "002.Bird");
  EXPECT_EQ(whole.Classes(Split::kTest).at(0).name, "004.Bird");
  EXPECT_THAT(notes_, Contains(HasSubstr("and they stay there: 1 ")));
  options_.crop_to_boxes = true;
  options_.split = "random";
  const Pack cut = Import("CUB").value();
  EXPECT_THAT(cut.Pixels(0), testing::Each(11));
  EXPECT_THAT(cut.info().departures,
              AllOf(Contains(HasSubstr("bounding boxes")),
                    Contains(HasSubstr("not the standard"))));
}

TEST_F(FormsTest, PlacesPlantaeAndCropDiseaseAreCutFromLargerSets) {
  for (int i = 0; i < 365; ++i) {
    const std::string picture = Numbered(i);
    Write(absl::StrFormat("p/places365_standard/train/%03d/0.jpg", i), picture);
    Write(absl::StrFormat("inat/Plantae/%03d/0.jpg", i), picture);
    if (i < 38)
      Write(absl::StrFormat("crop/dataset/train/%s/0.jpg",
                            i == 0 ? "Apple___Apple_scab" : std::to_string(i)),
            picture);
  }
  for (int i = 1; i < 205; ++i) {
    const std::string picture = Numbered(1000 + i);
    Write(absl::StrFormat("p/places365_standard/train/003/%d.jpg", i), picture);
    Write(absl::StrFormat("inat/Plantae/000/%d.jpg", i), picture);
  }
  Pictures({"p/places365_standard/val/003/0.jpg", "inat/Aves/1/0.jpg",
            "crop/dataset/test/1/0.jpg"});
  EXPECT_THAT(Summary(Import("p")),
              HasSubstr("000:1:train 001:1:val 002:1:train 003:200:test"));
  // The largest comes last of 200, and so is a test class.
  EXPECT_THAT(Summary(Import("inat")),
              testing::StartsWith("000:205:test 166:1:train 167:1:val"));
  EXPECT_EQ(Import("crop").value().Classes(Split::kTest).size(), 38);
  options_.name = "plantae";
  EXPECT_EQ(Import("crop/dataset/train").value().images(), 38);
  EXPECT_THAT(notes_, Contains(HasSubstr("38 classes, and plantae has 200")));
}

TEST_F(FormsTest, SkippingIsAskedForAndRecorded) {
  Pictures({"own/a/1.png", "own/a/2.png", "own/b/1.png", "own/b/2.png",
            "own/c/1.png"});
  Write("own/c/2.png", "");
  options_.min_images = 2;
  EXPECT_THAT(Import("own"), FailsWith("--skip_broken"));
  options_.skip_broken = true;
  const Pack pack = Import("own").value();
  EXPECT_EQ(pack.images(), 4);
  EXPECT_THAT(notes_, Contains(HasSubstr("c/2.png is empty")));
  EXPECT_THAT(
      pack.info().departures,
      ElementsAre(HasSubstr("skipped: 1."), HasSubstr("2 images: 1 (c)")));
}

TEST_F(FormsTest, ASplitFileMustNameExactlyTheClasses) {
  Pictures({"own/a/1.png", "own/b/1.png", "own/c/1.png"});
  options_.split =
      Write("s.csv", "Split;Class\r\ntest;a\r\nValidation;b\r\ntrain;c\r\n");
  EXPECT_EQ(Summary(Import("own")), "a:1:test b:1:val c:1:train");
  Write("s/train.txt",
        "\xEF\xBB\xBF"
        "a\r\n\r\nb \r\n");
  Write("s/val.txt", "");
  options_.split = Path("s");
  for (const auto& [test, result] :
       {std::pair("c", "a:1:train b:1:train c:1:test"),
        {"", "lacks the class \"c\""},
        {"c\nd", "no class \"d\""},
        {"c\na", "in two splits"}}) {
    Write("s/test.txt", test);
    EXPECT_THAT(Summary(Import("own")), HasSubstr(result));
  }
}

}  // namespace
}  // namespace fsl
