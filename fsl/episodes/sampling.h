// Which images an episode holds: a pure function of the classes and a key.

#ifndef FSL_EPISODES_SAMPLING_H_
#define FSL_EPISODES_SAMPLING_H_

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "fsl/base/random.h"
#include "fsl/packs/pack.h"
#include "fsl/proto/data_config.pb.h"

namespace fsl {

// Image numbers, class by class in the order of the labels, which is random.
struct Draw {
  int64_t ways = 0;
  std::vector<int64_t> support;
  std::vector<int64_t> query;
  // Each label's place among the classes that were drawn from.
  std::vector<int64_t> classes;
};

// Episode i of a test or of validation has the key's Fork(i). Every run of a
// data set meets the same validation episodes.
inline RandomKey TestKey(uint32_t seed) { return RandomKey(seed).Fork("test"); }
inline RandomKey ValidationKey() { return RandomKey().Fork("validation"); }
// A task of plain training has this key's Fork("data").Fork(step).Fork(task).
inline RandomKey TrainingKey(uint32_t seed) {
  return RandomKey(seed).Fork("train");
}

Draw DrawEpisode(std::span<const PackClass> classes, const EpisodeConfig& shape,
                 RandomKey key);

// MLMT's three episodes (Algorithm 1, line 2): a 2N-way 2K-shot 2Q-query
// source, then two N-way K-shot Q-query targets of other classes, with the same
// labels and no image in common.
std::array<Draw, 3> DrawMlmtEpisodes(std::span<const PackClass> classes,
                                     const EpisodeConfig& shape, RandomKey key);

// Two episodes of `shape` with no class in common, or with the same classes and
// labels and no image in common.
std::array<Draw, 2> DrawDisjointPair(std::span<const PackClass> classes,
                                     const EpisodeConfig& shape, RandomKey key);
std::array<Draw, 2> DrawSameClassPair(std::span<const PackClass> classes,
                                      const EpisodeConfig& shape,
                                      RandomKey key);

// Places among `count` queries in a Draw's order, such that the classes' shares
// follow a Dirichlet distribution of 2 (Veilleux et al., 2021). The commonest
// class keeps all its queries, and every class at least one.
std::vector<int64_t> UnevenQueries(int64_t ways, int64_t count, RandomKey key);

// The 3N-way 2K-shot 2Q-query shape that holds as many images as those three.
EpisodeConfig MlmtSized(const EpisodeConfig& shape);
// That, for messages.
inline constexpr char kMlmtStep[] =
    "an MLMT step, at 3N ways, 2K shots and 2Q queries,";

}  // namespace fsl

#endif  // FSL_EPISODES_SAMPLING_H_
