#include "fsl/eval/encoding_cache.h"

#include <ATen/ops/stack.h>

#include <algorithm>
#include <vector>

#include "fsl/base/status.h"

namespace fsl {

at::Tensor EncodingCache::Encode(std::span<const int64_t> images) const {
  return learner_.Encode(model_, loader_.Images(images).unsqueeze(0), {})
      .values;
}

absl::Status EncodingCache::Fill(const std::set<int64_t>& images, int64_t bytes,
                                 const Tick& tick) {
  constexpr size_t kBatch = 64;
  if (learner_.adapts_backbone()) return absl::OkStatus();
  const std::vector<int64_t> all(images.begin(), images.end());
  for (size_t first = 0; first < all.size() && bytes > 0; first += kBatch) {
    const auto batch =
        std::span(all).subspan(first, std::min(kBatch, all.size() - first));
    const at::Tensor encoded = Encode(batch)[0];
    for (int64_t i = 0; i < std::ssize(batch); ++i)
      held_[batch[i]] = encoded[i];
    bytes -= encoded.nbytes();
    FSL_RETURN_IF_ERROR(tick(static_cast<double>(first) / all.size()));
  }
  return absl::OkStatus();
}

at::Tensor EncodingCache::Get(std::span<const int64_t> images) const {
  std::vector<int64_t> absent;
  for (const int64_t image : images) {
    if (!held_.contains(image)) absent.push_back(image);
  }
  at::Tensor fresh = absent.empty() ? at::Tensor() : Encode(absent);
  if (absent.size() == images.size()) return fresh;

  std::vector<at::Tensor> rows;
  int64_t next = 0;
  for (const int64_t image : images) {
    const auto found = held_.find(image);
    rows.push_back(found == held_.end() ? fresh[0][next++] : found->second);
  }
  return at::stack(rows).unsqueeze(0);
}

}  // namespace fsl
