#include "fsl/importers/class_split.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "absl/strings/str_join.h"
#include "fsl/base/random.h"
#include "fsl/base/status.h"

namespace fsl {
namespace {

constexpr int64_t kUsualWays = 5;

int64_t Count(const ClassSplit& result, Split split) {
  return std::ranges::count(std::views::values(result.splits), split);
}

// Notes a near miss, which is usually an incomplete download.
const Benchmark* Recognise(const Listing& listing,
                           std::vector<std::string>& notes) {
  for (const Benchmark& benchmark : Benchmarks()) {
    const size_t shared = std::ranges::count_if(
        std::views::keys(benchmark.splits), [&](const std::string& name) {
          return listing.classes.contains(name);
        });
    if (shared == benchmark.splits.size() && shared == listing.classes.size()) {
      return &benchmark;
    }
    if (2 * shared > listing.classes.size()) {
      notes.push_back(
          absl::StrCat("This is not ", benchmark.name, ": it has ", shared,
                       " of its ", benchmark.splits.size(), " classes and ",
                       listing.classes.size() - shared,
                       " others, so the standard split does not apply."));
    }
  }
  return nullptr;
}

// Whether the source's splits divide its classes, rather than each class's
// images as for ordinary classification.
absl::StatusOr<bool> DividesClasses(const Listing& listing) {
  size_t held_out = 0;
  std::vector<std::string> shared;
  for (const auto& [name, listed] : listing.classes) {
    held_out += listed.splits.size() > listed.splits.count(Split::kTrain);
    if (listed.splits.size() > 1) shared.push_back(name);
  }
  if (shared.empty()) return held_out > 0;
  if (2 * shared.size() > held_out) return false;
  return InputError(
      "These classes are in more than one split: ", absl::StrJoin(shared, ", "),
      ". Few-shot splits share no class, so keep each in one.");
}

// Fills each empty split with training classes.
void DrawMissingSplits(uint64_t seed, ClassSplit& result) {
  std::vector<std::pair<uint64_t, std::string>> pool;
  for (const auto& [name, split] : result.splits) {
    if (split != Split::kTrain) continue;
    pool.emplace_back(RandomKey(seed).Fork("split").Fork(name).Bits(0), name);
  }
  std::ranges::sort(pool);
  const int64_t classes = std::ssize(pool);
  const int64_t shares = 1 + (Count(result, Split::kVal) == 0 ? 1 : 0) +
                         (Count(result, Split::kTest) == 0 ? 1 : 0);
  for (const auto& [split, percent] :
       {std::pair(Split::kTest, 20), std::pair(Split::kVal, 16)}) {
    if (Count(result, split) > 0) continue;
    const int64_t count = std::max((classes * percent + 50) / 100,
                                   std::min(kUsualWays, classes / shares));
    if (count == 0) continue;
    for (int64_t i = 0; i < count; ++i, pool.pop_back()) {
      result.splits[pool.back().second] = split;
    }
    result.notes.push_back(absl::StrCat("Drew the ", SplitName(split),
                                        " classes with --split_seed=", seed,
                                        "."));
  }
}

}  // namespace

absl::StatusOr<ClassSplit> SplitClasses(const Listing& listing, uint64_t seed) {
  ClassSplit result;
  result.benchmark = Recognise(listing, result.notes);
  if (result.benchmark != nullptr) {
    result.splits = result.benchmark->splits;
    const bool agrees = std::ranges::all_of(listing.classes, [&](auto& entry) {
      const std::set<Split>& given = entry.second.splits;
      return given.size() == given.count(result.splits.at(entry.first));
    });
    result.notes.push_back(
        absl::StrCat("Recognised ", result.benchmark->name,
                     " and applied its standard split",
                     agrees ? "." : " in place of the source's division."));
    return result;
  }

  FSL_ASSIGN_OR_RETURN(const bool given, DividesClasses(listing));
  bool merged = false;
  for (const auto& [name, listed] : listing.classes) {
    result.splits[name] = given && !listed.splits.empty()
                              ? *listed.splits.begin()
                              : Split::kTrain;
    merged = merged || listed.splits.size() > 1;
  }
  if (given) result.notes.emplace_back("Kept the source's split.");
  if (merged) {
    result.notes.emplace_back(
        "Merged the source's splits, which divide images and not classes.");
  }
  DrawMissingSplits(seed, result);
  const int64_t ways =
      std::min({Count(result, Split::kTrain), Count(result, Split::kVal),
                Count(result, Split::kTest)});
  if (ways < kUsualWays) {
    result.notes.push_back(
        absl::StrCat("5-way episodes need 5 classes in each split, and the "
                     "smallest has ",
                     ways, "."));
  }
  return result;
}

}  // namespace fsl
