#include "fsl/importers/import.h"

#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "fsl/base/files.h"
#include "fsl/importers/benchmarks/benchmarks.h"
#include "fsl/importers/pictures/decode.h"
#include "gflags/gflags.h"
#include "nlohmann/json.hpp"
#include "tests/importers/pictures.h"
#include "tests/packs/scratch.h"
#include "tools/commands/commands.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;
using testing::Each;
using testing::HasSubstr;

class ImportTest : public ScratchTest {
 protected:
  ImportTest() {
    Write("own/train/a/1.png", Grey(10));
    Write("own/train/a/2.png", Grey(11, 40, 30));
    Write("own/val/b/1.png", Grey(20, 16, 16));
    Write("own/test/c/1.png", Grey(30));
  }

  ImportOptions Options(const std::string& source) {
    return {.source = Path(source),
            .data_dir = Path("data"),
            .name = source,
            .size = 8};
  }

  // Runs `fsl data ...`, and returns what it printed.
  std::string Run(std::vector<std::string> words, int expected_status = 0) {
    const gflags::FlagSaver saver;
    words.insert(words.begin(), {"fsl", "data"});
    words.push_back("--data_dir=" + Path("data").string());
    std::vector<char*> argv;
    argv.reserve(words.size());
    for (std::string& word : words) argv.push_back(word.data());
    testing::internal::CaptureStdout();
    const int status =
        RunProgram(static_cast<int>(argv.size()), argv.data(),
                   {DataImportCommand(), DataInfoCommand(), DataListCommand()});
    std::string output = testing::internal::GetCapturedStdout();
    EXPECT_EQ(status, expected_status);
    return output;
  }
};

TEST_F(ImportTest, StoresEachImageUnderItsClass) {
  const Pack pack = ImportDataset(Options("own")).value();
  ASSERT_EQ(pack.images(), 4);
  EXPECT_THAT(pack.Files(),
              testing::UnorderedElementsAre("train/a/1.png", "train/a/2.png",
                                            "val/b/1.png", "test/c/1.png"));
  for (int i = 0; i < 2; ++i)
    EXPECT_THAT(pack.Pixels(i),
                Each(pack.Files()[i] == "train/a/1.png" ? 10 : 11));
  EXPECT_THAT(pack.Pixels(pack.Classes(Split::kVal).at(0).first), Each(20));
  EXPECT_THAT(pack.Pixels(pack.Classes(Split::kTest).at(0).first), Each(30));
  EXPECT_EQ(pack.info().benchmark, "");
  EXPECT_EQ(pack.info().largest_source, 30);
  EXPECT_EQ(pack.info().resize_rule,
            "unchanged (2 images); antialiased bilinear to 8 (1 image); "
            "antialiased bilinear to a shorter side of 8, then the centre 8 "
            "(1 image); EXIF rotation applied");
}

TEST_F(ImportTest, AnImageOfTwoSplitsStaysInTheLaterAlone) {
  const std::string clean =
      ImportDataset(Options("own")).value().info().fingerprint;
  Write("own/train/a/of_test.png", Grey(30));
  Write("own/train/a/of_test_again.png", Grey(30, 16, 16));
  Write("own/train/a/of_val.png", Grey(20));
  Write("own/val/b/of_test.png", Grey(30));
  ImportOptions options = Options("own");
  options.overwrite = true;
  std::string notes;
  options.note = [&](const std::string& note) { notes += note; };
  const Pack pack = ImportDataset(options).value();
  EXPECT_EQ(pack.info().fingerprint, clean);
  EXPECT_THAT(notes, testing::ContainsRegex(
                         "left out: 4 .*of_test.png and .*test/c/1.png"));
  EXPECT_THAT(pack.info().departures,
              testing::ElementsAre(HasSubstr("too: 4.")));
}

TEST_F(ImportTest, AClassKeepsOneOfEqualImages) {
  const std::string clean =
      ImportDataset(Options("own")).value().info().fingerprint;
  Write("own/train/a/3.png", Grey(10, 16, 16));
  ImportOptions options = Options("own");
  options.overwrite = true;
  std::string notes;
  options.note = [&](const std::string& note) { notes += note; };
  const Pack pack = ImportDataset(options).value();
  EXPECT_EQ(pack.info().fingerprint, clean);
  EXPECT_THAT(notes, testing::ContainsRegex("left out: 1 .*3.png and .*1.png"));
  EXPECT_THAT(pack.info().departures,
              testing::ElementsAre(HasSubstr("within a class")));
  options.min_images = 2;
  Write("own/val/b/2.png", Grey(20));
  Write("own/test/c/2.png", Grey(31));
  EXPECT_EQ(ImportDataset(options).value().info().classes.size(), 2);
}

TEST_F(ImportTest, RefusesABlankSet) {
  for (const char* name : {"a/1", "a/2", "b/1", "b/2"})
    Write(absl::StrCat("blank/", name, ".png"), Grey(255));
  Write("blank/c/1.png", Grey(1));
  EXPECT_THAT(ImportDataset(Options("blank")), FailsWith("blank and alike"));
}

// Its one dark image is in every split, and stays there.
TEST_F(ImportTest, MiniImageNetHasOneFingerprintInEveryForm) {
  const std::string dark = Grey(1);
  std::map<Split, std::string> rows;
  int level = 2;
  for (const auto& [name, split] : Benchmarks()[0].splits) {
    const std::string light = Grey(level++);
    Write("folders/train/" + name + "/1.png", dark);
    Write("folders/val/" + name + "/1.png", light);
    Write("flat/images/z" + name, dark);
    Write("flat/images/a" + name, light);
    rows[split].insert(0, absl::StrCat("a", name, ",", name, "\n",  //
                                       "z", name, ",", name, "\n"));
  }
  for (const auto& [split, text] : rows) {
    Write(absl::StrCat("flat/", SplitName(split), ".csv"),
          "filename,label\n" + text);
  }
  const Pack folders = ImportDataset(Options("folders")).value();
  EXPECT_EQ(folders.info().benchmark, "mini_imagenet");
  EXPECT_EQ(folders.images(), 200);
  EXPECT_EQ(folders.Classes(Split::kTest).at(0).name, "n01930112");
  EXPECT_EQ(ImportDataset(Options("flat")).value().info().fingerprint,
            folders.info().fingerprint);
}

TEST_F(ImportTest, NamesAllBrokenFilesAndStoresNothing) {
  Write("own/train/a/empty.jpg", "");
  Write("own/test/c/page.jpg", "<!DOCTYPE html>");
  const absl::StatusOr<Pack> pack = ImportDataset(Options("own"));
  EXPECT_THAT(pack, FailsWith("a/empty.jpg is empty"));
  EXPECT_THAT(pack, FailsWith("c/page.jpg is a web page"));
  EXPECT_TRUE(fs::is_empty(Path("data")));
}

TEST_F(ImportTest, ReplacesADatasetOnlyOnRequest) {
  ImportOptions options = Options("own");
  const Pack old = ImportDataset(options).value();
  Write("own/test/c/1.png", Grey(40));
  EXPECT_THAT(ImportDataset(options), FailsWith("--overwrite"));
  options.overwrite = true;
  EXPECT_THAT(ImportDataset(options).value().Pixels(3), Each(40));
  EXPECT_THAT(old.Pixels(3), Each(30));  // a running job keeps its images
}

TEST_F(ImportTest, RefusesWrongUsage) {
  const std::string own = Path("own");
  Run({"import", own}, 2);
  Run({"import", own, "--name=demo"}, 2);
  Run({"import", own, "--name=../x"}, 2);
  Run({"import", own, "--name=x", "--size=0"}, 2);
  Run({"import", own + "/absent", "--name=x"}, 2);
  Run({"import", own + "/val/b/1.png", "--name=x"}, 2);
  Run({"import", own, "--name=x", "--crop=box"}, 2);
  Run({"import", own, "--name=x", "--split=standard"}, 2);
  Run({"import", own, "--name=x", "--channels=bgr"}, 2);
  for (const char* flag :
       {"--bands=1,2", "--bands=0", "--bands=4", "--range=9,1", "--range=0,inf",
        "--range=0,4095", "--label_column=a"})
    Run({"import", own, "--name=x", flag}, 2);
  Run({"info", "x"}, 2);
  EXPECT_TRUE(fs::is_empty(Path("data")));
}

TEST_F(ImportTest, CommandsDescribeWhatWasImported) {
  const std::string summary = Run({"import", Path("own"), "--name=own"});
  EXPECT_THAT(summary, HasSubstr("3 classes, 4 images, 1 to 2 a class"));
  EXPECT_EQ(Run({"info", "own", "--contact_sheet=" + Path("s.png").string()}),
            summary);
  const RgbImage sheet =
      DecodeBytes(ReadFile(Path("s.png"), 1 << 20).value(), "").value();
  EXPECT_EQ(sheet.height, 3 * 86);
  EXPECT_EQ(sheet.pixels[3 * 86 * sheet.width], 20);

  const auto info = nlohmann::json::parse(Run({"info", "own", "--json"}));
  EXPECT_EQ(info["classes"], 3);
  EXPECT_EQ(info["images"], 4);
  EXPECT_EQ(info["size"], 84);
  EXPECT_EQ(info["splits"].dump(),
            R"({"test":["c"],"train":["a"],"val":["b"]})");
  EXPECT_THAT(summary, HasSubstr(info["fingerprint"].get<std::string>()));

  EXPECT_THAT(Run({"info", "own", "--files"}),
              testing::EndsWith("b,val,val/b/1.png\nc,test,test/c/1.png\n"));

  Write("data/bad.pack", "text");
  EXPECT_THAT(Run({"list"}), AllOf(HasSubstr("64/16/20"), HasSubstr("1/1/1"),
                                   HasSubstr("bad.pack is not a pack")));
}

}  // namespace
}  // namespace fsl
