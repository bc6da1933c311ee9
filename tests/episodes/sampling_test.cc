#include "fsl/episodes/sampling.h"

#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <set>
#include <vector>

#include "tests/support/numbered_pack.h"
#include "tests/support/text_proto.h"

namespace fsl {
namespace {

class Sampling : public testing::Test {
 protected:
  // The class behind each label, having checked the draw's shape and order.
  std::vector<int64_t> ClassesOf(const Draw& draw, int ways, int shots,
                                 int queries) const {
    EXPECT_EQ(draw.ways, ways);
    EXPECT_EQ(std::ssize(draw.support), ways * shots);
    EXPECT_EQ(std::ssize(draw.query), ways * queries);
    std::vector<int64_t> result(ways);
    for (int n = 0; n < ways; ++n) {
      result[n] = ClassOf(classes_, draw.support.at(n * shots));
      EXPECT_GE(result[n], 0);
    }
    for (int i = 0; i < ways * shots; ++i) {
      EXPECT_EQ(ClassOf(classes_, draw.support.at(i)), result[i / shots]);
    }
    for (int i = 0; i < ways * queries; ++i) {
      EXPECT_EQ(ClassOf(classes_, draw.query.at(i)), result[i / queries]);
    }
    return result;
  }

  static size_t DistinctImages(std::span<const Draw> draws) {
    std::set<int64_t> images;
    for (const Draw& draw : draws) {
      images.insert(draw.support.begin(), draw.support.end());
      images.insert(draw.query.begin(), draw.query.end());
    }
    return images.size();
  }

  const std::vector<PackClass> classes_ = NumberedPack().Classes(Split::kTrain);
  const EpisodeConfig shape_ =
      TextProto<EpisodeConfig>("ways: 4 shots: 2 queries: 3");
};

TEST_F(Sampling, AnEpisodeRepeatsNoClassAndNoImage) {
  for (int i = 0; i < 200; ++i) {
    const Draw draw = DrawEpisode(classes_, shape_, RandomKey(i));
    const std::vector<int64_t> classes = ClassesOf(draw, 4, 2, 3);
    EXPECT_EQ(std::set(classes.begin(), classes.end()).size(), 4);
    EXPECT_EQ(DistinctImages({&draw, 1}), 20);
  }
}

TEST_F(Sampling, IsAPureFunctionOfTheKey) {
  const Draw draw = DrawEpisode(classes_, shape_, RandomKey(1));
  EXPECT_NE(DrawEpisode(classes_, shape_, RandomKey(2)).query, draw.query);
  EXPECT_EQ(DrawEpisode(classes_, shape_, RandomKey(1)).query, draw.query);
  EXPECT_EQ(DrawEpisode(classes_, shape_, RandomKey(1)).support, draw.support);
}

// Fails too if episodes that share a class tend to share its images.
TEST_F(Sampling, EachPlaceIsUniformOverClassesAndTheirImages) {
  constexpr int kEpisodes = 30000;
  std::map<int64_t, int> counts[4];
  for (int i = 0; i < kEpisodes; ++i) {
    const Draw draw = DrawEpisode(classes_, shape_, RandomKey().Fork(i));
    ++counts[0][draw.support.front()];
    ++counts[1][draw.support.back()];
    ++counts[2][draw.query.front()];
    ++counts[3][draw.query.back()];
  }
  for (auto& count : counts) {
    for (const PackClass& c : classes_) {
      const double expected = 1.0 * kEpisodes / classes_.size() / c.count;
      for (int64_t image = c.first; image < c.first + c.count; ++image) {
        EXPECT_NEAR(count[image], expected, 4.5 * std::sqrt(expected)) << image;
      }
    }
  }
}

TEST_F(Sampling, ClassesOfOneEpisodeDrawTheirImagesIndependently) {
  int same = 0;
  for (int i = 0; i < 1000; ++i) {
    const Draw draw = DrawEpisode(classes_, shape_, RandomKey(i));
    const std::vector<int64_t> c = ClassesOf(draw, 4, 2, 3);
    same += draw.support[0] - classes_[c[0]].first ==
            draw.support[2] - classes_[c[1]].first;
  }
  EXPECT_NEAR(same, 80, 35);
}

// The shape needs all 12 classes, and all 10 images of the smallest.
TEST_F(Sampling, MlmtsTargetsShareTheirLabelsAndNothingElse) {
  std::set<int64_t> first_targets;
  for (int i = 0; i < 200; ++i) {
    const auto draws = DrawMlmtEpisodes(classes_, shape_, RandomKey(i));
    const std::vector<int64_t> source = ClassesOf(draws[0], 8, 4, 6);
    const std::vector<int64_t> target = ClassesOf(draws[1], 4, 2, 3);
    EXPECT_EQ(ClassesOf(draws[2], 4, 2, 3), target);
    std::set all(source.begin(), source.end());
    all.insert(target.begin(), target.end());
    EXPECT_EQ(all.size(), 12);
    EXPECT_EQ(DistinctImages(draws), 120);
    first_targets.insert(target[0]);
  }
  EXPECT_EQ(first_targets.size(), 12);
}

TEST_F(Sampling, PairsShareAllClassesOrNoneAndNoImage) {
  for (int i = 0; i < 50; ++i) {
    const auto same = DrawSameClassPair(classes_, shape_, RandomKey(i));
    EXPECT_EQ(ClassesOf(same[0], 4, 2, 3), ClassesOf(same[1], 4, 2, 3));
    EXPECT_EQ(DistinctImages(same), 40);
    std::set<int64_t> classes;
    for (const Draw& draw : DrawDisjointPair(classes_, shape_, RandomKey(i))) {
      for (const int64_t c : ClassesOf(draw, 4, 2, 3)) classes.insert(c);
    }
    EXPECT_EQ(classes.size(), 8);
  }
}

TEST_F(Sampling, MlmtsBaselineHoldsAsManyImages) {
  const Draw draw = DrawEpisode(classes_, MlmtSized(shape_), RandomKey());
  ClassesOf(draw, 12, 4, 6);
  EXPECT_EQ(DistinctImages({&draw, 1}), 120);
}

TEST(UnevenQueries, KeepsEveryClassAndAllOfOne) {
  double total = 0;
  for (int i = 0; i < 500; ++i) {
    std::vector<int> counts(5);
    const std::vector<int64_t> places = UnevenQueries(5, 75, RandomKey(i));
    for (const int64_t place : places) ++counts.at(place / 15);
    EXPECT_EQ(std::ranges::adjacent_find(places), places.end());
    EXPECT_GE(std::ranges::min(counts), 1);
    EXPECT_EQ(std::ranges::max(counts), 15);
    total += places.size();
  }
  // The mean of sum / max over five gamma draws of shape 2 is 2.73.
  EXPECT_NEAR(total / 500, 15 * 2.73, 1.5);
}

}  // namespace
}  // namespace fsl
