#include "fsl/importers/copies.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace fsl {

std::string SomeOf(std::vector<std::string> all) {
  constexpr size_t kExamples = 3;
  if (all.size() > kExamples) {
    all.resize(kExamples);
    all.emplace_back("...");
  }
  return absl::StrJoin(all, "; ");
}

std::string InWords(const Pairs& pairs) {
  std::vector<std::string> words;
  words.reserve(pairs.size());
  for (const auto& [copy, kept] : pairs)
    words.push_back(copy->Name() + " and " + kept->Name());
  return absl::StrCat(words.size(), " (", SomeOf(words), ").");
}

Listing Without(const Pairs& pairs, const Listing& listing) {
  std::set<const Item*> dropped;
  for (const auto& [copy, kept] : pairs) dropped.insert(copy);
  Listing fewer = listing;
  for (const auto& [name, listed] : listing.classes) {
    std::vector<Item>& items = fewer.classes[name].items;
    items.clear();
    for (const Item& item : listed.items) {
      if (!dropped.contains(&item)) items.push_back(item);
    }
  }
  return fewer;
}

bool CopyFinder::Add(const std::vector<uint8_t>& pixels, const Item& item,
                     Split split) {
  const size_t hash = std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(pixels.data()), pixels.size()});
  all_.push_back({hash, &item, split});
  Copy& latest = in_latest_split_.try_emplace(hash, all_.back()).first->second;
  if (split > latest.split) latest = all_.back();
  const auto [first, is_new] = of_class_.emplace(hash, &item);
  if (!is_new) within_classes_.emplace_back(&item, first->second);
  if (std::equal(pixels.begin() + 1, pixels.end(), pixels.begin())) {
    ++plain_[hash].images;
    plain_[hash].classes += is_new ? 1 : 0;
  }
  return is_new;
}

Pairs CopyFinder::AcrossSplits() const {
  Pairs pairs;
  for (const Copy& copy : all_) {
    const Copy& latest = in_latest_split_.at(copy.hash);
    if (copy.split < latest.split) pairs.emplace_back(copy.item, latest.item);
  }
  return pairs;
}

const Item* CopyFinder::Blank() const {
  for (const auto& [hash, count] : plain_) {
    if (count.classes > 1 && 2 * count.images > all_.size())
      return in_latest_split_.at(hash).item;
  }
  return nullptr;
}

}  // namespace fsl
