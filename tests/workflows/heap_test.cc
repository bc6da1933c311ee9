#include "fsl/run/heap.h"

#include <ATen/ops/empty.h>
#include <gtest/gtest.h>
#include <malloc.h>

namespace fsl {
namespace {

// Whether a large tensor gets a mapping of its own, which freeing it removes.
bool IsMapped(HeapPolicy policy) {
  SetHeapPolicy(policy);
  const struct mallinfo before = mallinfo();
  const at::Tensor tensor = at::empty({1 << 24});
  return mallinfo().hblks > before.hblks;
}

TEST(Heap, ReturnsLargeTensorsOnlyWhenAskedToStaySmall) {
  EXPECT_TRUE(IsMapped(HeapPolicy::kSmall));
  EXPECT_FALSE(IsMapped(HeapPolicy::kFast));
}

}  // namespace
}  // namespace fsl
