// Tables of labels, as other programs save them.

#include <archive.h>
#include <archive_entry.h>

#include "absl/strings/str_replace.h"
#include "tests/importers/fixture.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;

// Three classes of four pictures: number i is of the class "abc"[i / 4].
class TablesTest : public FormsTest {
 protected:
  static constexpr int kPictures = 12;

  TablesTest() {
    Put("plain/$L/$N.png");
    plain_ = Import("plain").value().info().fingerprint;
  }

  // $N is the number, $L the label, $S a split that divides each class, $I the
  // number within that split, and $H a 0 or 1 for each class.
  static std::string Fill(const std::string& form, int i) {
    constexpr const char* kSplits[] = {"train", "train", "valid", "test"};
    constexpr const char* kOneHot[] = {"1, 0, 0", "0, 1, 0", "0, 0, 1"};
    return absl::StrReplaceAll(
        form, {{"$N", std::to_string(i)},
               {"$L", std::string(1, "abc"[i / 4])},
               {"$S", kSplits[i % 4]},
               {"$I", std::to_string(i / 4 + (i % 4 == 1 ? 3 : 0))},
               {"$H", kOneHot[i / 4]}});
  }
  void Put(const std::string& form) {
    for (int i = 0; i < kPictures; ++i) Write(Fill(form, i), Numbered(i));
  }
  // A row for each picture, in the file or files that `name` gives.
  void Table(const std::string& name, const std::string& header,
             const std::string& row, const std::string& end = "") {
    std::map<std::string, std::string> texts;
    for (int i = 0; i < kPictures; ++i)
      texts.try_emplace(Fill(name, i), header).first->second += Fill(row, i);
    for (auto& [file, text] : texts) {
      if (!end.empty()) text.pop_back();  // JSON's last comma
      Write(file, text + end);
    }
  }
  // "plain" if the set equals that. It is then deleted.
  std::string Outcome() {
    const absl::StatusOr<Pack> pack = Import("set");
    if (!pack.ok() || pack->info().fingerprint != plain_) return Summary(pack);
    fs::remove_all(Path("set"));
    return "plain";
  }

  std::string plain_;
};

TEST_F(TablesTest, EachSplitsFolderMayHaveATable) {
  for (const auto& [name, header, row] :
       {std::tuple("metadata.csv", "file_name,label\n", "$I.png,$L\n"),
        {"labels.csv", "file_name,label\n", "$I.png,$L\n"},
        {"metadata.jsonl", "",
         "{\"file_name\": \"$I.png\", \"label\": \"$L\"}\n"},
        {"_classes.csv", "filename, a, b, c\n", "$I.png, $H\n"},
        {"_annotations.csv", "filename,width,class,xmin\n",
         "$I.png,8,$L,1\n$I.png,8,$L,2\n"}}) {
    Put("set/$S/$I.png");
    Table(absl::StrCat("set/$S/", name), header, row);
    EXPECT_EQ(Outcome(), "plain") << name;
  }
}

TEST_F(TablesTest, ARowNeverTakesAnotherSplitsPicture) {
  Put("set/$S/$I.png");
  Table("set/$S_labels.csv", "id,label\n", "$I,$L\n");
  EXPECT_EQ(Outcome(), "plain");
  Put("set/$S/$I.png");
  Table("set/$S/metadata.csv", "file_name,label\n", "$I.png,$L\n");
  fs::remove(Path("set/train/0.png"));
  EXPECT_THAT(Outcome(), HasSubstr("train/metadata.csv: line 2: 0.png"));
}

TEST_F(TablesTest, ColumnsAreKnownByWhatTheyHold) {
  for (const auto& [name, header, row, end] :
       {std::tuple("train.csv", "id,label\n", "p$N,$L\n", ""),
        {"x.csv", "My birds\n\nimage_id;kind\n", "p$N.png;$L\n", ""},
        {"x.csv", "", "p$N.png,$L\n", ""},
        {"x.txt", "", "images/p$N.png $L\n", ""},
        {"x.csv", ",class id,filepaths,labels,data set\n",
         "$N,1,images/p$N.png,$L,$S\n", ""},
        {"project-1.csv", "annotation_id,choice,id,image\n",
         "$N,$L,$N,/data/upload/1/0a1b2c3d-p$N.png\n", ""},
        {"project-1.csv", "id,image,sentiment,lead_time\n",
         "$N,/data/local-files/?d=images%2Fp$N.png,$L,$N.5\n", ""},
        {"project-1.json", "[",
         R"({"id": $N, "data": {"image": "https://example.org/p$N.png?key=1"},
             "annotations": [{"result": [{"value": {"choices": ["$L"]},
                                          "type": "choices"}]}]},)",
         "]"},
        {"x.csv", "Image,Id\n", "p$N.png,$L\n", ""},
        {"x.json", "{", R"("p$N.png": "$L",)", "}"}}) {
    Put("set/images/p$N.png");
    Table(absl::StrCat("set/", name), header, row, end);
    EXPECT_EQ(Outcome(), "plain") << header << row;
    fs::remove_all(Path("set"));
  }
}

TEST_F(TablesTest, ACompetitionsTestPicturesHaveNoLabels) {
  Put("set/train_images/$N.png");
  Table("set/train.csv", "id,label\n", "$N,$L\n");
  Pictures({"set/test_images/t1.png", "set/test_images/t2.png"});
  Write("set/sample_submission.csv", "id,label\nt1,a\nt2,a\n");
  Write("set/test.csv", "id,clinic\nt1,x\nt2,x\n");
  EXPECT_EQ(Outcome(), "plain");
  EXPECT_THAT(notes_, Contains(HasSubstr("no labels are listed in")));
}

TEST_F(TablesTest, AnUnclearColumnIsAskedFor) {
  Put("set/batch_$S1/$N.png");
  Table("set/x.csv", "pic,kind,camera\n", "$N.png,$L,z\n");
  EXPECT_THAT(Outcome(), AllOf(HasSubstr("are: pic, kind, camera. "),
                               HasSubstr("--label_column")));
  options_.label_column = "sort";
  EXPECT_THAT(Outcome(), HasSubstr("no column \"sort\""));
  options_.label_column = "Kind";
  EXPECT_EQ(Outcome(), "plain");
  options_.label_column = "";
  Put("set/$N.png");
  Table("set/metadata.csv", "file_name,text\n", "$N.png,photo $N\n");
  EXPECT_THAT(Outcome(), HasSubstr("--label_column"));
}

TEST_F(TablesTest, ATableThatCannotBeUsedIsAnError) {
  Put("set/batch$I/$N.png");
  for (const auto& [name, header, row, end, cause] :
       {std::tuple("x.csv", "file,label\n", "$N.png,$L\xE9\n", "", "not UTF-8"),
        {"x.csv", "file,a,b,c\n", "$N.png,1,1,0\n", "",
         "not exactly one class"},
        {"x.csv", "file,label\n", "$N.png,\"['a', '$L']\"\n", "",
         "several labels"},
        {"x.csv", "file,label\n", "$N.png,a\n$N.png,b\n", "", "another label"},
        {"x.json", R"({"images": [)", R"({"file_name": "$N.png"},)", "]}",
         "COCO"},
        {"labels.xlsx", "PK", "", "", "format Excel"},
        {"metadata.parquet", "PAR1", "", "", "format Parquet"}}) {
    Table(absl::StrCat("set/", name), header, row, end);
    EXPECT_THAT(Outcome(), AllOf(HasSubstr(name), HasSubstr(cause),
                                 HasSubstr("--ignore_tables")));
    options_.ignore_tables = true;
    EXPECT_THAT(Outcome(), HasSubstr("batch0:3"));
    options_.ignore_tables = false;
    fs::remove(Path("set") / name);
  }
  Write("hub/data/train-00000-of-00001.parquet", "PAR1");
  EXPECT_THAT(Import("hub"), FailsWith("format Parquet"));
}

TEST_F(TablesTest, NoGuessOverridesClassFoldersAndNoTableIsPassedOver) {
  Put("set/$L/$N.png");
  Table("set/x.csv", "file,camera\n", "$N.png,$I\n");
  EXPECT_THAT(Outcome(), HasSubstr("--ignore_tables"));
  fs::remove_all(Path("set"));
  Put("set/part$I/$N.png");
  Table("set/train.txt", "", "$N.png $L\n");
  EXPECT_EQ(Outcome(), "plain");
  fs::remove_all(Path("set"));
  Put("set/$N.png");
  Write("set/labels.csv", "file,label\n0.png,a\n4.png,b\n");
  Write("set/more.csv", "file,label\n8.png,c\n");
  EXPECT_THAT(Outcome(), HasSubstr("more.csv labels other pictures"));
}

TEST_F(TablesTest, OddNamesStayClasses) {
  Put("set/$N.png");
  Table("set/_classes.csv", "filename,a,label,c\n", "$N.png,$H\n");
  EXPECT_THAT(Outcome(), HasSubstr("label:4"));
  fs::remove(Path("set/_classes.csv"));
  Table("set/labels.txt", "", "$N.png Boeing $L\n");
  EXPECT_THAT(Outcome(), HasSubstr("Boeing c:4"));
}

TEST_F(TablesTest, BesideClassFoldersATableMayAgreeOrOnlyDescribe) {
  for (const auto& [header, row] :
       {std::pair("path,width,height\n", "$L/$N.png,8,8\n"),
        {"path,camera,kind\n", "$L/$N.png,z,$L\n"}}) {
    Put("set/$L/$N.png");
    Table("set/manifest.csv", header, row);
    EXPECT_EQ(Outcome(), "plain") << header;
  }
}

TEST_F(TablesTest, ATableMayLabelWhatClassFoldersLack) {
  Put("set/$S/$L/$N.png");
  fs::remove_all(Path("set/test"));
  for (const int i : {3, 7, 11}) Write(Fill("set/test/$N.png", i), Numbered(i));
  Write("set/test.csv", "id,label\n3.png,a\n7.png,b\n11.png,c\n");
  EXPECT_EQ(Outcome(), "plain");
}

TEST_F(TablesTest, TinyImageNetIsItsTrainingFolder) {
  Put("set/train/$L/images/$N.png");
  Table("set/train/$L/$L_boxes.txt", "", "$N.png\t0\t0\t7\t7\n");
  Pictures({"set/val/images/val_0.png", "set/test/images/test_0.png"});
  Write("set/val/val_annotations.txt", "val_0.png\ta\t0\t0\t7\t7\n");
  Write("set/wnids.txt", "a\nb\nc\n");
  EXPECT_EQ(Outcome(), "plain");
}

TEST_F(TablesTest, TestMayRepeatTrain) {
  Put("set/train/$L/$N.png");
  Put("set/test/$L/$N.png");
  EXPECT_EQ(Outcome(), "plain");
}

TEST_F(TablesTest, AStatedSplitIsKept) {
  const std::string stated = "a:4:test b:4:train c:4:val";
  const auto lists = [&](const std::string& end, const std::string& form) {
    fs::remove_all(Path("set"));
    Put("set/images/$L/$I$S.png");
    for (const auto& [i, split] :
         {std::pair(0, "test"), {4, "train"}, {8, "val"}})
      Write(absl::StrCat("set/", split, end), Fill(form, i));
    return Summary(Import("set"));
  };
  EXPECT_EQ(
      lists(
          ".json",
          R"({"class_names": ["$L"], "class_roots": ["./data/x/images/$L"]})"),
      stated);
  EXPECT_EQ(lists(".txt", "$L/$Itrain.png 7\n"), stated);
  EXPECT_EQ(lists(".txt", "$L\r\n"), stated);
  Write("set/other.csv", "class,split\na,train\nb,test\nc,val\n");
  EXPECT_THAT(Import("set"), FailsWith("state different splits"));
  options_.split = Path("set/other.csv");
  EXPECT_EQ(Summary(Import("set")), "a:4:train b:4:test c:4:val");
}

TEST_F(TablesTest, AnArchivesEncodingIsNeverGuessed) {
  const std::unique_ptr<archive, decltype(&archive_write_free)> zip(
      archive_write_new(), archive_write_free);
  archive_write_set_format_zip(zip.get());
  archive_write_open_filename(zip.get(), Path("set.gbk").c_str());
  int number = 0;
  for (const char* name : {"\xC4\xF1/1.png", "\xC3\xA8/1.png"}) {
    const std::string picture = Numbered(++number);
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(
        archive_entry_new(), archive_entry_free);
    archive_entry_set_pathname(entry.get(), name);
    archive_entry_set_filetype(entry.get(), AE_IFREG);
    archive_entry_set_size(entry.get(), std::ssize(picture));
    archive_write_header(zip.get(), entry.get());
    archive_write_data(zip.get(), picture.data(), picture.size());
  }
  archive_write_close(zip.get());
  EXPECT_THAT(Import("set.gbk"), FailsWith("not UTF-8. Give their encoding"));
  options_.encoding = "Klingon";
  EXPECT_THAT(Import("set.gbk"), FailsWith("Klingon is unknown"));
  options_.encoding = "GBK";
  EXPECT_EQ(Summary(Import("set.gbk")), "猫:1:train 鸟:1:train");
}

}  // namespace
}  // namespace fsl
