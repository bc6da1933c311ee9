#include "fsl/run/heap.h"

#include <ATen/ops/empty.h>
#include <ATen/ops/full.h>
#include <gtest/gtest.h>

#include <vector>

#include "fsl/base/random.h"

namespace fsl {
namespace {

TEST(Heap, KeepsTensorsApartAndJoinsTheirMemoryOnceTheyAreFreed) {
  KeepFreedMemory();
  const void* start = at::empty({1 << 18}).data_ptr();
  RandomStream random{RandomKey(1)};
  std::vector<at::Tensor> held(16);
  for (int i = 0; i < 500; ++i) {
    const int64_t slot = random.Below(16);
    ASSERT_TRUE(!held[slot].defined() ||
                held[slot].eq(slot).all().item<bool>());
    held[slot] = at::full({1 + random.Below(1 << 18)}, slot, at::kFloat);
  }
  held.clear();
  EXPECT_EQ(at::empty({1 << 24}).data_ptr(), start);
}

TEST(Heap, ThrowsForMoreThanThereIs) {
  KeepFreedMemory();
  EXPECT_THROW(at::empty({int64_t{1} << 50}), c10::Error);
}

}  // namespace
}  // namespace fsl
