// What becomes of a freed tensor's memory.

#ifndef FSL_RUN_HEAP_H_
#define FSL_RUN_HEAP_H_

namespace fsl {

// From now on the process keeps it, since faulting in a fresh tensor can cost
// more than the arithmetic on it. Large tensors get a heap of their own, on
// huge pages; among malloc's small blocks they would leave gaps as large as
// themselves.
void KeepFreedMemory();

}  // namespace fsl

#endif  // FSL_RUN_HEAP_H_
