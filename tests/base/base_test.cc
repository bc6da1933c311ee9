#include <algorithm>
#include <cmath>
#include <filesystem>
#include <numeric>
#include <set>
#include <vector>

#include "fsl/base/files.h"
#include "fsl/base/hash.h"
#include "fsl/base/process.h"
#include "fsl/base/random.h"
#include "fsl/base/status.h"
#include "tests/tracking/example.h"

namespace fsl {
namespace {

TEST(Process, AShellWordStandsForItsTextAlone) {
  for (const std::string text :
       {"", "--a=b/c", "it's $(exit) `x` \\ \"é\" * ~ !", "a\n'b'\\\t$é1"}) {
    const std::string word = ShellWord(text);
    EXPECT_EQ(word.find('\n'), std::string::npos);
    EXPECT_EQ(RunProcess({"bash"}, "printf '<%s>' " + word).value(),
              "<" + text + ">");
  }
  EXPECT_FALSE(RunProcess({"bash"}, "exit 3").ok());
}

TEST(RandomKey, IsSplitMix64) {
  EXPECT_EQ(RandomKey().Bits(0), 0xe220a8397b1dcdafU);
  EXPECT_EQ(RandomKey().Bits(1), 0x6e789e6aa1b965f4U);
}

TEST(RandomKey, NoTwoPathsOfForksMeet) {
  std::set<uint64_t> seen;
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const RandomKey root(seed << 32);
    EXPECT_TRUE(seen.insert(root.Bits(0)).second);
    for (uint64_t a = 0; a < 20; ++a) {
      EXPECT_TRUE(seen.insert(root.Fork(a).Bits(0)).second);
      for (uint64_t b = 0; b < 20; ++b) {
        EXPECT_TRUE(seen.insert(root.Fork(a).Fork(b).Bits(0)).second);
      }
    }
    for (const char* label : {"a", "ab", "ba"}) {
      EXPECT_TRUE(seen.insert(root.Fork(label).Bits(0)).second);
    }
  }
}

TEST(RandomKey, PermutesAnyCount) {
  for (const int64_t n : {1, 2, 3, 16, 17, 1000}) {
    std::vector<int64_t> identity(n), permuted(n);
    std::iota(identity.begin(), identity.end(), 0);
    for (int64_t i = 0; i < n; ++i) permuted[i] = RandomKey(7).Permute(i, n);
    EXPECT_TRUE(std::ranges::is_permutation(permuted, identity));
    EXPECT_TRUE(n < 16 || permuted != identity);
  }
}

TEST(RandomStream, ChoosesEveryOrderedPairEquallyOften) {
  RandomStream random(RandomKey(1));
  std::vector<int> counts(16);
  for (int i = 0; i < 12000; ++i) {
    const std::vector<int64_t> pair = random.Choose(2, 4);
    ++counts[4 * pair[0] + pair[1]];
  }
  for (int i = 0; i < 16; ++i) {
    EXPECT_NEAR(counts[i], i / 4 == i % 4 ? 0 : 1000, i / 4 == i % 4 ? 0 : 120);
  }
}

TEST(RandomStream, NormalHasUnitVariance) {
  RandomStream random(RandomKey(2));
  double sum = 0, squares = 0;
  for (int i = 0; i < 40000; ++i) {
    const double x = random.Normal();
    sum += x;
    squares += x * x;
  }
  EXPECT_NEAR(sum / 40000, 0, 0.02);
  EXPECT_NEAR(squares / 40000, 1, 0.03);
}

TEST(Hasher, IsSha256AndKeepsPartsApart) {
  EXPECT_EQ(Hasher().Hex(),
            "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
  EXPECT_NE(Hasher().Add("ab").Add("c").Hex(),
            Hasher().Add("a").Add("bc").Hex());
}

TEST(Files, WritesIntoNewFoldersAndLeavesNothingElse) {
  const std::filesystem::path file = FreshFolder() / "a/b.txt";
  EXPECT_OK(WriteFileAtomically(file, {"old"}));
  EXPECT_OK(WriteFileAtomically(file, {"one", "", " two"}));
  EXPECT_EQ(ReadFile(file, 7).value(), "one two");
  EXPECT_EQ(std::ranges::distance(
                std::filesystem::directory_iterator(file.parent_path())),
            1);
}

TEST(Files, ErrorsNameTheFile) {
  const std::filesystem::path file = FreshFolder() / "b.txt";
  EXPECT_THAT(ReadFile(file, 9).status(),
              IsError(absl::StatusCode::kNotFound, "b.txt"));
  EXPECT_OK(WriteFileAtomically(file, {"four"}));
  EXPECT_THAT(ReadFile(file, 3).status(),
              IsError(absl::StatusCode::kInvalidArgument, "the limit is 3"));
  EXPECT_THAT(WriteFileAtomically(file / "c.txt", {"x"}),
              IsError(absl::StatusCode::kFailedPrecondition, "c.txt"));
}

}  // namespace
}  // namespace fsl
