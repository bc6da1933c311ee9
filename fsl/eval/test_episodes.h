#ifndef FSL_EVAL_TEST_EPISODES_H_
#define FSL_EVAL_TEST_EPISODES_H_

#include <cstdint>

#include "fsl/data/loader.h"
#include "fsl/eval/encoding_cache.h"
#include "fsl/learners/learner.h"

namespace fsl {

struct Evaluation {
  EpisodeConfig shape;
  int episodes = 0;
  // Episode i is drawn from key.Fork(i), whatever the learner.
  RandomKey key;
  // The learner is fitted to each of this many augmented copies of the
  // supports.
  int views = 1;
  AugmentConfig augment;
  // Training steps that the weights have had.
  int64_t step = 0;
  // Whether it is an error if every episode's queries all get one class. Early
  // in training that may still pass.
  bool refuse_collapse = true;
  // Also score a part of the queries, with uneven classes.
  bool uneven = false;
  // Memory for encoded images, so that each is encoded once. With 0, the plain
  // reference, every episode encodes its own.
  int64_t cache_bytes = kCacheBytes;
};

// An evaluation's episodes, as one model meets them. The constructor's
// arguments must outlive it.
class TestEpisodes {
 public:
  TestEpisodes(const Learner& learner, const Model& model, const Loader& loader,
               const Evaluation& evaluation);

  // Encodes their images ahead, if that saves work.
  absl::Status Prepare(const Tick& tick);

  Draw At(int i) const;
  // One classifier for each view of episode i's supports.
  Classifier Fit(int i) const;
  // [1, B, ...], for a classifier.
  at::Tensor Encoded(std::span<const int64_t> images) const {
    return cache_.Get(images);
  }

 private:
  const Learner& learner_;
  const Model& model_;
  const Loader& loader_;
  const Evaluation& evaluation_;
  bool plain_supports_;
  EncodingCache cache_;
};

}  // namespace fsl

#endif  // FSL_EVAL_TEST_EPISODES_H_
