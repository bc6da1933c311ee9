#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/cli/invoke.h"
#include "tests/tracking/example.h"
#include "tools/commands/commands.h"

namespace fsl {
namespace {

using ::testing::ContainsRegex;
using ::testing::FieldsAre;
using ::testing::HasSubstr;

class DatabaseCommandsTest : public testing::Test {
 protected:
  void SetUp() override {
    Tracker tracker = Tracker::Open(file_).value();
    WriteExample(tracker);
  }
  Invocation Fsl(std::vector<std::string> line) {
    line.push_back("--db=" + file_);
    return Invoke({RunsCommand(), ShowCommand(), QueryCommand(), NameCommand(),
                   TagCommand(), DeleteCommand()},
                  std::move(line));
  }

  const std::string file_ = FreshFolder() / "fsl.db";
};

TEST_F(DatabaseCommandsTest, RunsListsEachRunOnce) {
  EXPECT_THAT(Fsl({"runs", "--format=csv"}).out,
              testing::MatchesRegex(
                  "id,[^\n]*\n"
                  "aa01,pretrain,done,\"LLC, CONV4\",mini,5,,1.5,[^\n]*\n"
                  "aa02,train,[^\n]*\n"
                  "bb03,eval,done,\"LLC, CONV4\",mini,0,50,[^\n]*\n"));
}

TEST_F(DatabaseCommandsTest, ShowGivesAnEvaluationWithItsChain) {
  const std::string text = Fsl({"show", "b"}).out;
  for (const char* pattern :
       {"accuracy: 50.00 ± 9.80 percent over 4 episodes",
        "pretrain \\| aa01 \\| 5 ", "eval +\\| bb03 \\| 9 ",
        "mini, fingerprint f1", "pretrain: Crops come from",
        "table1 +\\| LLC / 1-shot", "c0ffee \\(dirty\\)", "node1",
        "cpu, Zen, AVX2", "libtorch 2.1, sqlite 3", "\n      steps: 3\n"}) {
    EXPECT_THAT(text, ContainsRegex(pattern));
  }
}

TEST_F(DatabaseCommandsTest, ShowGivesATrainingsCurves) {
  const std::string text = Fsl({"show", "aa02"}).out;
  EXPECT_THAT(text,
              ContainsRegex("loss/total \\| 1 +\\| 1.5 +\\| 3 +\\| 0.75"));
  EXPECT_THAT(text, ContainsRegex("val/accuracy \\| 2 +\\| 55 +\\| selected"));
  EXPECT_THAT(text, HasSubstr("LLC / 1-shot"));
}

TEST_F(DatabaseCommandsTest, ANameServesAsAnIdAndTagsFilter) {
  EXPECT_EQ(Fsl({"name", "aa02", "it's wide"}).status, 0);
  EXPECT_EQ(Fsl({"tag", "it's wide", "x", "y"}).status, 0);
  EXPECT_EQ(Fsl({"tag", "aa02", "x", "--remove"}).status, 0);
  EXPECT_THAT(Fsl({"show", "it's wide"}).out,
              ContainsRegex("Run aa02.*Name: it's wide\n- Tags: y\n"));
  EXPECT_THAT(Fsl({"runs", "--tag=y", "--format=csv"}).out,
              testing::MatchesRegex("id[^\n]*\naa02[^\n]*,it's wide,y\n"));
  EXPECT_THAT(Fsl({"name", "aa01", "it's wide"}),
              FieldsAre(2, "", HasSubstr("aa02 is called")));
  EXPECT_THAT(Fsl({"name", "aa01", "bb"}),
              FieldsAre(2, "", HasSubstr("taken for an id")));
}

TEST_F(DatabaseCommandsTest, DeleteFirstSaysWhatDependsOnTheRun) {
  EXPECT_THAT(
      Fsl({"delete", "aa02"}).out,
      ContainsRegex("aa02.*bb03.*table1, LLC / 1-shot.*Nothing was deleted"));
  EXPECT_EQ(Fsl({"show", "bb03"}).status, 0);
  EXPECT_EQ(Fsl({"delete", "aa02", "--yes"}).status, 0);
  EXPECT_EQ(Fsl({"query", "SELECT id FROM runs", "--format=csv"}).out,
            "id\naa01\n");
}

TEST_F(DatabaseCommandsTest, QueryPrintsTheChosenFormat) {
  const std::string sql = "SELECT max(mean) AS m FROM results";
  EXPECT_THAT(Fsl({"query", sql}),
              FieldsAre(0, "| m  |\n|----|\n| 80 |\n", ""));
  EXPECT_EQ(Fsl({"query", sql, "--format=json"}).out, "[\n  {\"m\":80.0}\n]\n");
}

TEST_F(DatabaseCommandsTest, WrongInputIsStatus2AndCreatesNothing) {
  EXPECT_THAT(Fsl({"query", "SELECT 1", "--format=xml"}),
              FieldsAre(2, "", HasSubstr("md, csv or json")));
  EXPECT_THAT(Fsl({"query", "DROP TABLE cells"}),
              FieldsAre(2, "", HasSubstr("read-only")));
  EXPECT_THAT(Fsl({"show", "aa"}), FieldsAre(2, "", HasSubstr("more digits")));
  std::filesystem::remove(file_);
  EXPECT_THAT(Fsl({"runs"}), FieldsAre(2, "", HasSubstr("no database yet")));
  EXPECT_FALSE(std::filesystem::exists(file_));
}

}  // namespace
}  // namespace fsl
