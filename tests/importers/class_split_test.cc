#include "fsl/importers/benchmarks/class_split.h"

#include <set>
#include <string>
#include <vector>

#include "tests/packs/scratch.h"

namespace fsl {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

Listing NumberedClasses(int classes, const std::set<Split>& splits = {}) {
  Listing listing;
  for (int i = 0; i < classes; ++i) {
    listing.Class(std::to_string(i)).splits = splits;
  }
  return listing;
}

Listing ClassesOf(const Benchmark& benchmark) {
  Listing listing;
  for (const auto& [name, split] : benchmark.splits) listing.Class(name);
  return listing;
}

std::vector<int> Counts(const Listing& listing) {
  const ClassSplit result = SplitClasses(listing, 0).value();
  std::vector<int> counts(3);
  for (const auto& [name, split] : result.splits) {
    ++counts[static_cast<int>(split)];
  }
  return counts;
}

TEST(ClassSplitTest, BenchmarksGetTheirStandardSplit) {
  const Listing mini = ClassesOf(Benchmarks()[0]);
  const Listing omniglot = ClassesOf(Benchmarks()[1]);
  EXPECT_THAT(Counts(mini), ElementsAre(64, 16, 20));
  EXPECT_THAT(Counts(omniglot), ElementsAre(1028, 172, 423));
  const ClassSplit result = SplitClasses(omniglot, 0).value();
  EXPECT_EQ(result.benchmark->name, "omniglot");
  EXPECT_EQ(result.splits.at("Gurmukhi/character41"), Split::kTrain);
  EXPECT_EQ(result.splits.at("Gurmukhi/character42"), Split::kTest);
}

TEST(ClassSplitTest, Cifar100IsTwoBenchmarks) {
  EXPECT_THAT(Counts(ClassesOf(*FindBenchmark("tiered_imagenet"))),
              ElementsAre(351, 97, 160));
  Listing cifar = ClassesOf(*FindBenchmark("fc100"));
  EXPECT_THAT(Counts(cifar), ElementsAre(64, 16, 20));
  const ClassSplit chosen = SplitClasses(cifar, 0, "fc100").value();
  for (const auto& [name, split] : chosen.splits)
    cifar.Class(name).splits = {split};
  EXPECT_THAT(Counts(cifar), ElementsAre(60, 20, 20));
  EXPECT_EQ(SplitClasses(cifar, 0).value().benchmark->name, "fc100");

  cifar.Class("baby").splits = {Split::kTrain};
  EXPECT_THAT(SplitClasses(cifar, 0).value().departures,
              ElementsAre(HasSubstr("not the standard")));
}

TEST(ClassSplitTest, AnIncompleteBenchmarkIsNotTheBenchmark) {
  Listing listing = ClassesOf(Benchmarks()[0]);
  listing.classes.erase("n01532829");
  const ClassSplit result = SplitClasses(listing, 0).value();
  EXPECT_EQ(result.benchmark, nullptr);
  EXPECT_THAT(result.notes, Contains(HasSubstr("99 of its 100 classes")));
}

TEST(ClassSplitTest, DrawnSplitsServeFiveWaysWherePossible) {
  EXPECT_THAT(Counts(NumberedClasses(100)), ElementsAre(64, 16, 20));
  EXPECT_THAT(Counts(NumberedClasses(20)), ElementsAre(10, 5, 5));
  EXPECT_THAT(Counts(NumberedClasses(15)), ElementsAre(5, 5, 5));
  EXPECT_THAT(Counts(NumberedClasses(10)), ElementsAre(4, 3, 3));
  EXPECT_THAT(SplitClasses(NumberedClasses(14), 0).value().notes,
              Contains(HasSubstr("the smallest has 4")));
  EXPECT_NE(SplitClasses(NumberedClasses(20), 0).value().splits,
            SplitClasses(NumberedClasses(20), 1).value().splits);
}

TEST(ClassSplitTest, KeepsAGivenSplitAndDrawsWhatItLacks) {
  Listing listing = NumberedClasses(12, {Split::kTrain});
  listing.Class("0").splits = listing.Class("1").splits = {Split::kTest};
  EXPECT_THAT(Counts(listing), ElementsAre(5, 5, 2));
  EXPECT_EQ(SplitClasses(listing, 0).value().splits.at("1"), Split::kTest);

  listing.Class("7").splits.insert(Split::kTest);
  EXPECT_THAT(SplitClasses(listing, 0), FailsWith("more than one split: 7."));
}

TEST(ClassSplitTest, IgnoresSplitsThatDivideImages) {
  EXPECT_EQ(SplitClasses(NumberedClasses(20, {Split::kTrain, Split::kVal}), 0)
                .value()
                .splits,
            SplitClasses(NumberedClasses(20), 0).value().splits);
}

}  // namespace
}  // namespace fsl
