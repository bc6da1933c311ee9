#include <map>
#include <string>
#include <vector>

#include "fsl/importers/layouts/class_folders.h"
#include "fsl/importers/layouts/label_table.h"
#include "tests/packs/scratch.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;

// "name:files" and then the splits, for each class.
std::string Summary(const absl::StatusOr<Listing>& listing) {
  if (!listing.ok()) return std::string(listing.status().message());
  std::string text;
  for (const auto& [name, listed] : listing->classes) {
    text += (text.empty() ? "" : " ") + name + ":" +
            std::to_string(listed.items.size());
    for (const Split split : listed.splits) {
      text += std::string(":") + SplitName(split);
    }
  }
  return text;
}

class ClassFoldersTest : public ScratchTest {
 protected:
  absl::StatusOr<Listing> Classes() {
    FSL_ASSIGN_OR_RETURN(const Tree tree, WalkTree(Path("set")));
    return ListClassFolders(tree);
  }
  std::string List(const std::vector<std::string>& files) {
    fs::remove_all(Path("set"));
    for (const std::string& file : files) Write("set/" + file, "text");
    return Summary(Classes());
  }
};

TEST_F(ClassFoldersTest, NamesClassesWithoutWrappersAndParts) {
  EXPECT_EQ(List({"x/images/007/1.jpg", "x/images/train/1.jpg"}),
            "007:1 train:1");
  EXPECT_EQ(List({"Train/a/1.jpg", "validation/b/1.jpg", "test/c/1.jpg"}),
            "a:1:train b:1:val c:1:test");
  EXPECT_EQ(List({"train/a/1.jpg", "val/a/1.jpg", "train/b/1.jpg"}),
            "a:2:train:val b:1:train");
  EXPECT_EQ(List({"images_background/images_background/Latin/c1/1.png",
                  "images_evaluation/images_evaluation/Keble/c1/1.png"}),
            "Keble/c1:1 Latin/c1:1");
  EXPECT_EQ(List({"cafe\u0301/1.jpg", "鳥 1/1.jpg"}), "caf\u00e9:1 鳥 1:1");
}

TEST_F(ClassFoldersTest, OneClassNeverBecomesSeveral) {
  EXPECT_EQ(List({"seg_train/seg_train/a/1.jpg", "seg_train/seg_train/b/1.jpg",
                  "seg_test/seg_test/a/1.jpg", "seg_pred/seg_pred/1.jpg"}),
            "a:2:train:test b:1:train");
  EXPECT_EQ(List({"a/train/1.jpg", "a/test/1.jpg", "b/train/1.jpg"}),
            "a:2:train:test b:1:train");
  EXPECT_EQ(List({"a/images/1.jpg", "a/masks/1.jpg", "b/images/1.jpg"}),
            "a:1 b:1");
  EXPECT_EQ(List({"train_station/a/1.jpg", "port/a/1.jpg"}),
            "port/a:1 train_station/a:1");
  EXPECT_EQ(List({"bullet_train/1.jpg", "test_tube/1.jpg", "cat/1.jpg"}),
            "bullet_train:1 cat:1 test_tube:1");
}

TEST_F(ClassFoldersTest, AnUnlabelledSplitIsNoClass) {
  for (const char* loose :
       {"test/1.jpg", "test/images/1.jpg", "test_images/unknown/1.jpg"}) {
    EXPECT_EQ(List({"train/a/1.jpg", "train/b/1.jpg", loose}), "a:1 b:1");
    EXPECT_THAT(Classes().value().notes, ElementsAre(HasSubstr("set/test")));
  }
}

TEST_F(ClassFoldersTest, SkipsWhatIsNotAClassesPicture) {
  EXPECT_EQ(List({"a/1.jpg", "a/._1.jpg", "a/notes.txt", "b/1.PNG", "cover.png",
                  ".cache/1.jpg", "__MACOSX/a/1.jpg"}),
            "a:1 b:1");
  EXPECT_THAT(Classes().value().notes,
              ElementsAre(HasSubstr("notes.txt and 1 more")));
}

TEST_F(ClassFoldersTest, RefusesUnclearLayouts) {
  EXPECT_THAT(List({"a/notes.txt"}), HasSubstr("no pictures"));
  EXPECT_THAT(List({"1.jpg", "2.jpg"}), HasSubstr("in one folder"));
  EXPECT_THAT(List({"a/1.jpg", "a/b/1.jpg", "c/1.jpg"}),
              HasSubstr("a/1.jpg lies beside"));
  EXPECT_THAT(List({"train/a/1.jpg", "train/b/1.jpg", "c/1.jpg"}),
              HasSubstr("set/c is not a class folder"));
  EXPECT_THAT(List({"train_set/a/1.jpg", "test_set/a/1.jpg", "single/1.jpg"}),
              HasSubstr("set/single is not a class folder"));
  for (const std::vector<std::string>& files :
       {std::vector<std::string>{"train/1.jpg", "Valid/1.jpg", "docs/1.jpg"},
        {"train_images/1.jpg", "test_images/1.jpg"},
        {"train/images/1.jpg", "test/images/1.jpg"},
        {"images/1.jpg", "masks/1.jpg"}})
    EXPECT_THAT(List(files), HasSubstr("name splits or kinds")) << files[0];
  EXPECT_THAT(List({"caf\xE9/1.jpg", "b/1.jpg"}), HasSubstr("not UTF-8"));
  std::string deep;
  for (int i = 0; i < 33; ++i) deep += "d/";
  EXPECT_THAT(List({deep + "1.jpg"}), HasSubstr("32 levels"));
}

TEST_F(ClassFoldersTest, FollowsLinksButNotLoops) {
  Write("elsewhere/1.jpg", "text");
  Write("set/a/1.jpg", "text");
  fs::create_directory_symlink("../elsewhere", Path("set/b"));
  EXPECT_EQ(Summary(Classes()), "a:1 b:1");
  for (const char* target : {"..", "../.."}) {
    fs::create_directory_symlink(target, Path("set/a/loop"));
    EXPECT_THAT(Classes(), FailsWith("a/loop and "));
    fs::remove(Path("set/a/loop"));
  }
}

class LabelTableTest : public ScratchTest {
 protected:
  absl::StatusOr<LabelTable> Read(const std::string& text) {
    const Tree tree{Path(""), {{Path(""), {}, {"a.jpg", "b.jpg"}}}};
    return ReadLabelTable(Write("t.csv", text), PictureIndex(tree));
  }
};

TEST_F(LabelTableTest, ReadsTablesAsSpreadsheetsSaveThem) {
  for (const char* text : {
           "filename,label\na.jpg,007\nb.jpg,\"x, \"\"y\"\"\"",
           "file|label\na.jpg|007\u00a0\nb.jpg|x,\u00a0\"y\"\n",
           "\xEF\xBB\xBF"
           "File Name;LABEL\r\na.jpg;007\r\nb.jpg;x, \"y\"\r\n;\r\n",
           "My birds\n\nid\tclass\tfile\n1\t007\ta.jpg\n\n2\tx, \"y\"\tb.jpg\n",
           "\"filename\", \"label\",\r a.jpg , 007,\rb.jpg, \"x, "
           "\"\"y\"\"\",\r",
       }) {
    EXPECT_THAT(Read(text).value().rows,
                ElementsAre(FieldsAre(testing::_, "a.jpg", "007", ""),
                            FieldsAre(testing::_, "b.jpg", "x, \"y\"", "")))
        << text;
  }
}

TEST_F(LabelTableTest, NamesTheLineAndTheCause) {
  for (const auto& [text, cause] : std::map<std::string, std::string>{
           {"a.jpg,x\n", "t.csv: the column of labels is unclear"},
           {"file,label\n\na.jpg,\nb.jpg,x\n",
            "t.csv: line 3: the label is missing"},
           {"file,label\na.jpg,x,y\n", "t.csv: line 2: more values"},
           {"file,label\na.jpg,\"x\nb.jpg,y\n", "t.csv: line 2: a quote"},
           {"file,label\na.jpg,caf\xE9\n", "t.csv: not UTF-8"}}) {
    EXPECT_THAT(Read(text), FailsWith(cause));
  }
}

}  // namespace
}  // namespace fsl
