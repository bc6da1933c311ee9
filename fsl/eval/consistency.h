// How well n models agree, from their logits [n, Q, N] for the same queries.

#ifndef FSL_EVAL_CONSISTENCY_H_
#define FSL_EVAL_CONSISTENCY_H_

#include <ATen/core/Tensor.h>

#include <map>
#include <string>

namespace fsl {

// Means over queries, each 1 where the models agree:
//   consistency           LLC's Algorithm 1: the cosine with the models' mean
//   consistency_pairwise  its Definition 1: the cosine between two models
//   consistency_centred   the first, once each row has mean 0
//   consistency_change    that, of what adaptation added to `unadapted`
//   agreement             how often two models choose the same class
// Without `unadapted`, there is no consistency_change.
std::map<std::string, at::Tensor> Consistencies(const at::Tensor& logits,
                                                const at::Tensor& unadapted);

}  // namespace fsl

#endif  // FSL_EVAL_CONSISTENCY_H_
