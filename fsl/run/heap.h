// What becomes of a freed tensor's memory.

#ifndef FSL_RUN_HEAP_H_
#define FSL_RUN_HEAP_H_

namespace fsl {

enum class HeapPolicy : bool {
  // Keep it. Faulting in a fresh tensor can cost more than the arithmetic on
  // it, but the heap fragments.
  kFast,
  // Return large tensors to the kernel.
  kSmall,
};

// Applies to the whole process's later allocations.
void SetHeapPolicy(HeapPolicy policy);

}  // namespace fsl

#endif  // FSL_RUN_HEAP_H_
