#include "fsl/kernels/launch.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <vector>

namespace fsl {
namespace {

TEST(SumSlice, GivesEachSiteToOneOfAGpusThreads) {
  for (const int64_t sites : {1, 15, 33, 1000, 8193, 50001}) {
    std::vector<int> visits(sites);
    float total = 0;
    for (int64_t part = 0; part < Parts(sites); ++part) {
      for (int slice = 0; slice < kSlices; ++slice) {
        SumSlice(Count{sites}, Parts(sites), part, slice, /*lane=*/2,
                 Tally<float>{&total, 1},
                 [&](int64_t site, int64_t lane, Tally<float> tally) {
                   ++visits.at(site);
                   tally[0] += lane;
                 });
      }
    }
    EXPECT_THAT(visits, testing::Each(1));
    EXPECT_EQ(total, 2 * sites);
  }
}

}  // namespace
}  // namespace fsl
