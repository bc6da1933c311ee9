#include "fsl/importers/benchmarks/benchmarks.h"

#include <algorithm>
#include <ranges>

#include "absl/base/no_destructor.h"
#include "absl/strings/str_format.h"

namespace fsl {
namespace {

bool HasExactly(const Listing& listing, const Splits& splits) {
  return std::ranges::equal(std::views::keys(listing.classes),
                            std::views::keys(splits));
}

// CUB's classes are numbered, from 001.Black_footed_Albatross.
bool IsCub(const Listing& listing) {
  int number = 0;
  return listing.classes.contains("001.Black_footed_Albatross") &&
         std::ranges::all_of(
             std::views::keys(listing.classes), [&](const std::string& name) {
               return name.starts_with(absl::StrFormat("%03d.", ++number));
             });
}

}  // namespace

bool Benchmark::Matches(const Listing& listing) const {
  return std::ssize(listing.classes) == classes &&
         (listing.benchmark == name || HasExactly(listing, splits) ||
          (name == "cub" && IsCub(listing)) ||
          (name == "crop_disease" &&
           listing.classes.contains("Apple___Apple_scab")));
}

Splits Benchmark::StandardSplit(const Listing& listing) const {
  if (HasExactly(listing, splits)) return splits;
  Splits made;
  for (const std::string& each : std::views::keys(listing.classes)) {
    if (name == "cub") made.emplace(each, SplitByFours(made.size()));
    if (name == "crop_disease") made.emplace(each, Split::kTest);
  }
  return made;
}

const std::vector<Benchmark>& Benchmarks() {
  static const absl::NoDestructor<std::vector<Benchmark>> kBenchmarks({
      {"mini_imagenet", 100, 60'000, MiniImageNetSplit(), 84},
      {"omniglot", 1623, 32'460, OmniglotSplit()},
      {"tiered_imagenet", 608, 779'165, TieredImageNetSplit(), 84},
      {"cifar_fs", 100, 60'000, CifarFsSplit()},
      {"fc100", 100, 60'000, Fc100Split()},
      {"cub", 200, 11'788},
      {"cars", 196, 8144},
      {"places", 365, 73'000},
      {"plantae", 200},
      {"crop_disease", 38},
      {"eurosat", 10, 27'000,
       SplitOf("", "",
               "AnnualCrop Forest HerbaceousVegetation Highway Industrial "
               "Pasture PermanentCrop Residential River SeaLake")},
      {"isic", 7, 10'015, SplitOf("", "", "AKIEC BCC BKL DF MEL NV VASC")},
      {"chestx", 7, 0,
       SplitOf("", "",
               "Atelectasis Cardiomegaly Effusion Infiltration Mass Nodule "
               "Pneumothorax")},
  });
  return *kBenchmarks;
}

const Benchmark* FindBenchmark(std::string_view name) {
  const auto found = std::ranges::find(Benchmarks(), name, &Benchmark::name);
  return found == Benchmarks().end() ? nullptr : &*found;
}

}  // namespace fsl
