#include <string>
#include <variant>

#include "fsl/report/markdown.h"
#include "fsl/report/query_text.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/tracking/example.h"

namespace fsl {
namespace {

TEST(MarkdownTest, EscapesMarkupAndLeavesOrdinaryText) {
  EXPECT_EQ(EscapeMarkdown("*a* _b_ `c` <i> &lt; [d](e) |\\\n\x1b"),
            R"(\*a\* \_b\_ \`c\` \<i> \&lt; [d\](e) \|\\<br>\x1b)");
  const std::string plain = "mini_imagenet, Ye & Chao [3], 2 * 3 < 7";
  EXPECT_EQ(EscapeMarkdown(plain), plain);
}

TEST(MarkdownTest, WrappingStartsNoList) {
  const std::string long_word(kPageWidth - 7, 'x');
  EXPECT_EQ(Wrap(long_word + " FEAT MLMT", "- "),
            "- " + long_word + " FEAT\n  MLMT\n");
  EXPECT_EQ(Wrap(long_word + " FEAT + MLMT", "- "),
            "- " + long_word + "\n  FEAT + MLMT\n");
}

TEST(MarkdownTest, ACodeBlockKeepsCommandsWhole) {
  const std::string word(kPageWidth - 5, 'x');
  EXPECT_EQ(CodeBlock(word + " y\n  run " + word + "\na  *b*\n"),
            "    " + word + "\n    y\n      run " + word + "\n    a  *b*\n");
}

QueryResult Sample() {
  return {.columns = {"a,b", "n"},
          .rows = {{"é \"q\" |\nz", -3},
                   {"=1+1", 0.1 + 0.2},
                   {"", std::monostate()},
                   {"007", 9007199254740993}}};
}

TEST(QueryTextTest, Csv) {
  EXPECT_EQ(QueryCsv(Sample()), R"("a,b",n
"é ""q"" |
z",-3
'=1+1,0.30000000000000004
"",
007,9007199254740993
)");
}

TEST(QueryTextTest, Json) {
  EXPECT_EQ(QueryJson(Sample()).value(), R"([
  {"a,b":"é \"q\" |\nz","n":-3},
  {"a,b":"=1+1","n":0.30000000000000004},
  {"a,b":"","n":null},
  {"a,b":"007","n":9007199254740993}
]
)");
  EXPECT_EQ(QueryJson({{"a"}, {}}).value(), "[]\n");
  EXPECT_THAT(QueryJson({{"a"}, {{"\xff"}}}).value(),
              testing::HasSubstr("\ufffd"));
  EXPECT_THAT(QueryJson({{"a", "a"}, {{1, 2}}}).status(),
              IsError(absl::StatusCode::kInvalidArgument, "AS"));
}

TEST(QueryTextTest, Markdown) {
  EXPECT_EQ(QueryMarkdown(Sample()), R"(| a,b           | n                   |
|---------------|---------------------|
| é "q" \|<br>z | -3                  |
| =1+1          | 0.30000000000000004 |
|               |                     |
| 007           | 9007199254740993    |
)");
}

}  // namespace
}  // namespace fsl
