#include "fsl/episodes/sampling.h"

#include <algorithm>
#include <cmath>

namespace fsl {
namespace {

// Appends the part `part` of `parts` of class `label`'s images in `from`.
void AppendClass(const Draw& from, int64_t label, int part, int parts,
                 Draw& to) {
  for (const auto set : {&Draw::support, &Draw::query}) {
    const int64_t count = std::ssize(from.*set) / from.ways / parts;
    const auto first = (from.*set).begin() + (label * parts + part) * count;
    (to.*set).insert((to.*set).end(), first, first + count);
  }
  to.classes.push_back(from.classes[label]);
  ++to.ways;
}

}  // namespace

Draw DrawEpisode(std::span<const PackClass> classes, const EpisodeConfig& shape,
                 RandomKey key) {
  RandomStream random(key);
  Draw draw;
  draw.ways = shape.ways();
  for (const int64_t c : random.Choose(shape.ways(), std::ssize(classes))) {
    draw.classes.push_back(c);
    const std::vector<int64_t> images =
        random.Choose(shape.shots() + shape.queries(), classes[c].count);
    for (int i = 0; i < std::ssize(images); ++i) {
      (i < shape.shots() ? draw.support : draw.query)
          .push_back(classes[c].first + images[i]);
    }
  }
  return draw;
}

std::array<Draw, 3> DrawMlmtEpisodes(std::span<const PackClass> classes,
                                     const EpisodeConfig& shape,
                                     RandomKey key) {
  const Draw all = DrawEpisode(classes, MlmtSized(shape), key);
  std::array<Draw, 3> draws;
  for (int label = 0; label < all.ways; ++label) {
    if (label < 2 * shape.ways()) {
      AppendClass(all, label, 0, 1, draws[0]);
    } else {
      AppendClass(all, label, 0, 2, draws[1]);
      AppendClass(all, label, 1, 2, draws[2]);
    }
  }
  return draws;
}

std::array<Draw, 2> DrawDisjointPair(std::span<const PackClass> classes,
                                     const EpisodeConfig& shape,
                                     RandomKey key) {
  EpisodeConfig both = shape;
  both.set_ways(2 * shape.ways());
  const Draw all = DrawEpisode(classes, both, key);
  std::array<Draw, 2> draws;
  for (int label = 0; label < all.ways; ++label) {
    AppendClass(all, label, 0, 1, draws[label / shape.ways()]);
  }
  return draws;
}

std::array<Draw, 2> DrawSameClassPair(std::span<const PackClass> classes,
                                      const EpisodeConfig& shape,
                                      RandomKey key) {
  EpisodeConfig both = MlmtSized(shape);
  both.set_ways(shape.ways());
  const Draw all = DrawEpisode(classes, both, key);
  std::array<Draw, 2> draws;
  for (int label = 0; label < all.ways; ++label) {
    for (const int part : {0, 1}) AppendClass(all, label, part, 2, draws[part]);
  }
  return draws;
}

std::vector<int64_t> UnevenQueries(int64_t ways, int64_t count, RandomKey key) {
  RandomStream random(key);
  std::vector<double> shares(ways);
  // The sum of two exponential draws is a gamma draw of shape 2.
  for (double& share : shares)
    share = -std::log((1 - random.Uniform()) * (1 - random.Uniform()));
  const int64_t each = count / ways;
  const double most = std::ranges::max(shares);
  std::vector<int64_t> places;
  for (int64_t c = 0; c < ways; ++c) {
    const int64_t kept =
        std::max<int64_t>(std::lround(each * shares[c] / most), 1);
    for (int64_t i = 0; i < kept; ++i) places.push_back(c * each + i);
  }
  return places;
}

EpisodeConfig MlmtSized(const EpisodeConfig& shape) {
  EpisodeConfig sized;
  sized.set_ways(3 * shape.ways());
  sized.set_shots(2 * shape.shots());
  sized.set_queries(2 * shape.queries());
  return sized;
}

}  // namespace fsl
