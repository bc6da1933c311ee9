#include "fsl/run/heap.h"

#include <c10/core/CPUAllocator.h>
#include <c10/core/impl/alloc_cpu.h>
#include <malloc.h>
#include <sys/mman.h>

#include <map>
#include <mutex>

namespace fsl {
namespace {

constexpr size_t kLargeBytes = 256 << 10;
constexpr size_t kAlignment = 64;
constexpr size_t kHugePage = 2 << 20;
constexpr size_t kAddresses = size_t{1} << 42;

size_t RoundUp(size_t bytes, size_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

// Best fit in one range of addresses, of which it uses the start.
class Arena {
 public:
  Arena() {
    void* range = mmap(nullptr, kAddresses, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (range == MAP_FAILED) return;  // as under `ulimit -v`
    madvise(range, kAddresses, MADV_HUGEPAGE);
    begin_ = usable_ = static_cast<char*>(range);
    free_[begin_] = kAddresses;
  }

  bool Holds(const void* block) const {
    return begin_ != nullptr && block >= begin_ && block < begin_ + kAddresses;
  }

  // Null if the system has no such memory.
  void* Take(size_t bytes) {
    const std::scoped_lock lock(mutex_);
    char* best = nullptr;
    size_t room = kAddresses + 1;
    for (const auto [start, size] : free_) {
      if (size >= bytes && size < room) best = start, room = size;
    }
    if (best == nullptr) return nullptr;
    if (best + bytes > usable_) {
      const size_t more = RoundUp(best + bytes - usable_, kHugePage);
      if (mprotect(usable_, more, PROT_READ | PROT_WRITE) != 0) return nullptr;
      usable_ += more;
    }
    free_.erase(best);
    if (room > bytes) free_[best + bytes] = room - bytes;
    taken_[best] = bytes;
    return best;
  }

  // Returns the block's size.
  size_t Give(char* block) {
    const std::scoped_lock lock(mutex_);
    const auto own = free_.insert(taken_.extract(block)).position;
    const size_t bytes = own->second;
    if (auto after = free_.extract(block + own->second))
      own->second += after.mapped();
    if (own == free_.begin()) return bytes;
    if (auto& [start, size] = *std::prev(own); start + size == block) {
      size += own->second;
      free_.erase(own);
    }
    return bytes;
  }

 private:
  std::mutex mutex_;
  char *begin_ = nullptr, *usable_ = nullptr;
  std::map<char*, size_t> free_, taken_;
};

struct TensorAllocator : c10::Allocator {
  // Never destroyed, since tensors may be freed as the process ends.
  static TensorAllocator& Only() {
    static auto* const kOnly = new TensorAllocator;
    return *kOnly;
  }

  // For the trials of --dry_run.
  static void Report(void* block, int64_t bytes) {
    c10::reportMemoryUsageToProfiler(block, bytes, 0, 0, c10::kCPU);
  }

  static void Free(void* block) {
    if (Arena& arena = Only().arena; arena.Holds(block))
      return Report(block, -arena.Give(static_cast<char*>(block)));
    Report(block, -malloc_usable_size(block));
    c10::free_cpu(block);
  }

  c10::DataPtr allocate(size_t bytes) override {
    size_t size = RoundUp(bytes, kAlignment);
    void* block = size >= kLargeBytes ? arena.Take(size) : nullptr;
    if (block == nullptr) {
      block = c10::alloc_cpu(bytes);
      size = malloc_usable_size(block);
    }
    Report(block, size);
    return {block, block, Free, c10::kCPU};
  }
  c10::DeleterFnPtr raw_deleter() const override { return Free; }
  void copy_data(void* to, const void* from, size_t bytes) const override {
    default_copy_data(to, from, bytes);
  }

  Arena arena;
};

}  // namespace

void KeepFreedMemory() {
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  mallopt(M_ARENA_MAX, 1);
  c10::SetCPUAllocator(&TensorAllocator::Only(), /*priority=*/1);
}

}  // namespace fsl
