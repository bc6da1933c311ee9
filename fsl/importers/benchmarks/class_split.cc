#include "fsl/importers/benchmarks/class_split.h"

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

bool Agrees(const Listing& listing, const Splits& splits) {
  return std::ranges::all_of(listing.classes, [&](const auto& entry) {
    return splits.contains(entry.first) &&
           entry.second.splits == std::set{splits.at(entry.first)};
  });
}

// Of two benchmarks with the same classes, the one that is chosen or that the
// source's split is. Notes a near miss, which is usually an incomplete
// download.
const Benchmark* Recognise(const Listing& listing, const std::string& choice,
                           std::vector<std::string>& notes) {
  const Benchmark* found = nullptr;
  for (const Benchmark& benchmark : Benchmarks()) {
    if (!benchmark.Matches(listing)) continue;
    if (benchmark.name == choice) return &benchmark;
    if (found == nullptr || Agrees(listing, benchmark.splits))
      found = &benchmark;
  }
  for (const Benchmark& benchmark : Benchmarks()) {
    const size_t shared = std::ranges::count_if(
        std::views::keys(benchmark.splits), [&](const std::string& name) {
          return listing.classes.contains(name);
        });
    if (found != nullptr || 2 * shared <= listing.classes.size()) continue;
    notes.push_back(
        absl::StrCat("This is not ", benchmark.name, ": it has ", shared,
                     " of its ", benchmark.splits.size(), " classes and ",
                     listing.classes.size() - shared,
                     " others, so the standard split does not apply."));
    break;
  }
  return found;
}

bool HasTestClasses(const Listing& listing) {
  return std::ranges::any_of(listing.classes, [](const auto& entry) {
    return entry.second.splits.contains(Split::kTest);
  });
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

void KeepOrDraw(const Listing& listing, bool keep, uint64_t seed,
                ClassSplit& result) {
  bool merged = false;
  for (const auto& [name, listed] : listing.classes) {
    result.splits[name] =
        keep && !listed.splits.empty() ? *listed.splits.begin() : Split::kTrain;
    merged = merged || listed.splits.size() > 1;
  }
  if (keep) result.notes.emplace_back("Kept the source's split.");
  if (merged) {
    result.notes.emplace_back(
        "Merged the source's splits, which divide images and not classes.");
  }
  DrawMissingSplits(seed, result);
}

}  // namespace

absl::StatusOr<ClassSplit> SplitClasses(const Listing& listing, uint64_t seed,
                                        const std::string& choice) {
  ClassSplit result;
  result.benchmark = Recognise(listing, choice, result.notes);
  const Splits standard =
      result.benchmark ? result.benchmark->StandardSplit(listing) : Splits();
  const std::string name = result.benchmark ? result.benchmark->name : "";
  const absl::StatusOr<bool> divides = DividesClasses(listing);
  const bool complete = divides.value_or(false) && HasTestClasses(listing);
  const bool wants_standard =
      choice == "standard" || (!name.empty() && choice == name);

  if (wants_standard || (choice.empty() && !standard.empty() && !complete)) {
    if (standard.empty())
      return InputError(
          "--split=", choice,
          ": no standard split of these classes is known. Leave it out.");
    result.splits = standard;
  } else if (choice.empty() || choice == "random") {
    if (choice.empty()) FSL_RETURN_IF_ERROR(divides.status());
    KeepOrDraw(listing, choice.empty() && *divides, seed, result);
  } else {
    FSL_ASSIGN_OR_RETURN(result.splits, ReadSplitFile(choice, listing));
    result.notes.push_back("Took the split from " + choice + ".");
  }

  // Of some benchmarks, only the source knows the split.
  result.standard = standard.empty()
                        ? !name.empty() && choice.empty() && complete
                        : result.splits == standard;
  if (!name.empty()) {
    result.notes.insert(
        result.notes.begin(),
        "Recognised " + name +
            (result.splits == standard ? ", with its standard split." : "."));
  }
  if (!standard.empty() && result.splits != standard)
    result.departures.push_back("The split is not the standard one of " + name +
                                ".");
  const int64_t ways =
      std::min({Count(result, Split::kTrain), Count(result, Split::kVal),
                Count(result, Split::kTest)});
  if (ways < kUsualWays && result.splits != standard) {
    result.notes.push_back(absl::StrCat(
        "5-way episodes need 5 classes in each split, and the smallest has ",
        ways, "."));
  }
  return result;
}

}  // namespace fsl
