#include "fsl/run/heap.h"

#include <malloc.h>

#include <limits>

namespace fsl {

void SetHeapPolicy(HeapPolicy policy) {
  mallopt(M_MMAP_MAX,
          policy == HeapPolicy::kFast ? 0 : std::numeric_limits<int>::max());
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, -1);
  mallopt(M_ARENA_MAX, 1);
}

}  // namespace fsl
