#include "fsl/importers/packing.h"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "absl/strings/str_join.h"
#include "fsl/base/status.h"
#include "fsl/importers/squares.h"
#include "fsl/packs/pack_writer.h"

namespace fsl {
namespace {

constexpr size_t kMaxBrokenFiles = 1000;
constexpr size_t kExamples = 3;

std::string SomeOf(std::vector<std::string> all) {
  if (all.size() > kExamples) {
    all.resize(kExamples);
    all.emplace_back("...");
  }
  return absl::StrJoin(all, "; ");
}

// Each is an image, and its copy in a later split of train, val and test.
using Twins = std::vector<std::pair<const Item*, const Item*>>;

struct Copy {
  size_t hash;  // of the pixels
  const Item* item;
  Split split;
};

// What the images have shown so far.
struct Tally {
  void Add(const Square& square, const Item& item, Split split) {
    ++rules[square.rule];
    largest_source = std::max(largest_source, square.source_side);
    const size_t hash = std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(square.pixels.data()),
         square.pixels.size()});
    copies.push_back({hash, &item, split});
    Copy& latest =
        in_latest_split.try_emplace(hash, copies.back()).first->second;
    if (split > latest.split) latest = copies.back();
  }

  Twins FindTwins() const {
    Twins twins;
    for (const Copy& copy : copies) {
      const Copy& latest = in_latest_split.at(copy.hash);
      if (copy.split < latest.split) twins.emplace_back(copy.item, latest.item);
    }
    return twins;
  }

  std::string Rules(const SquareRecipe& recipe) const {
    std::string words;
    for (const auto& [rule, count] : rules) {
      absl::StrAppend(&words, DescribeResizeRule(rule, recipe.size), " (",
                      count, count == 1 ? " image); " : " images); ");
    }
    return words + (recipe.orientation == Orientation::kAsStored
                        ? "EXIF rotation ignored"
                        : "EXIF rotation applied");
  }

  std::map<ResizeRule, int64_t> rules;
  int largest_source = 0;
  std::vector<Copy> copies;
  std::unordered_map<size_t, Copy> in_latest_split;
  std::vector<std::string> broken, small;
};

// Such as "1 (a.png and b.png)."
std::string InWords(const Twins& twins) {
  std::vector<std::string> pairs;
  pairs.reserve(twins.size());
  for (const auto& [earlier, later] : twins)
    pairs.push_back(earlier->Name() + " and " + later->Name());
  return absl::StrCat(pairs.size(), " (", SomeOf(pairs), ").");
}

Listing Without(const Twins& twins, const Listing& listing) {
  std::set<const Item*> dropped;
  for (const auto& [earlier, later] : twins) dropped.insert(earlier);
  Listing fewer = listing;
  for (const auto& [name, listed] : listing.classes) {
    std::vector<Item>& items = fewer.classes[name].items;
    items.clear();
    for (const Item& item : listed.items) {
      if (!dropped.contains(&item)) items.push_back(item);
    }
  }
  fewer.departures.push_back(absl::StrCat(
      "Images that the import kept out of training or validation, as a later "
      "split has them too: ",
      twins.size(), "."));
  return fewer;
}

void Report(const Tally& tally, const ImportOptions& options,
            std::vector<std::string>& departures) {
  for (const std::string& file : tally.broken) options.note("Skipped: " + file);
  if (!tally.broken.empty())
    departures.push_back(absl::StrCat(
        "Broken files that the import skipped: ", tally.broken.size(), "."));
  if (!tally.small.empty()) {
    departures.push_back(
        absl::StrCat("Classes that the import left out, with fewer than ",
                     options.min_images, " images: ", tally.small.size(), " (",
                     SomeOf(tally.small), ")."));
  }
}

}  // namespace

absl::Status WritePack(const Listing& listing, const ClassSplit& split,
                       const std::string& benchmark,
                       const std::filesystem::path& path,
                       const ImportOptions& options) {
  const int64_t total = listing.Images();
  FSL_ASSIGN_OR_RETURN(auto writer,
                       PackWriter::Create(path, options.size, total));
  // Published results come from loaders that ignore the EXIF rotation.
  const SquareRecipe recipe{
      options.size,
      split.benchmark ? Orientation::kAsStored : Orientation::kUpright,
      split.benchmark ? split.benchmark->ready_made_size : 0};
  Tally tally;
  int64_t done = 0;
  for (const auto& [name, listed] : listing.classes) {
    std::vector<absl::StatusOr<Square>> squares =
        LoadSquares(listed.items, recipe);
    const bool kept =
        std::ranges::count_if(squares, &absl::StatusOr<Square>::ok) >=
        options.min_images;
    std::vector<std::vector<uint8_t>> images;
    for (size_t i = 0; i < squares.size(); ++i) {
      if (!squares[i].ok()) {
        tally.broken.emplace_back(squares[i].status().message());
      } else if (kept) {
        tally.Add(*squares[i], listed.items[i], split.splits.at(name));
        images.push_back(std::move(squares[i]->pixels));
      }
    }
    if (!kept) {
      tally.small.push_back(name);
    } else if (tally.broken.empty() || options.skip_broken) {
      FSL_RETURN_IF_ERROR(
          writer->AddClass(name, split.splits.at(name), images));
    }
    options.progress(done += std::ssize(squares), total);
    if (tally.broken.size() >= kMaxBrokenFiles && !options.skip_broken) break;
  }
  if (!tally.broken.empty() && !options.skip_broken) {
    return InputError(
        "Cannot use ", tally.broken.size(), " of the ",
        done < total ? "first " : "", done, " files:\n  ",
        absl::StrJoin(tally.broken, "\n  "),
        "\nReplace or remove them, or add --skip_broken. Nothing was stored.");
  }
  const Twins twins = tally.FindTwins();
  if (!split.standard && !twins.empty()) {
    options.note(
        "Images that occur in two splits stay only in the later of "
        "train, val and test. Copies left out: " +
        InWords(twins));
    writer.reset();
    return WritePack(Without(twins, listing), split, benchmark, path, options);
  }
  if (listing.classes.size() - tally.small.size() < 2) {
    return InputError(
        "Fewer than 2 classes have ", options.min_images,
        " or more usable images. Add some, or lower --min_images.");
  }
  std::vector<std::string> departures = listing.departures;
  departures.insert(departures.end(), split.departures.begin(),
                    split.departures.end());
  if (!twins.empty()) {
    options.note(
        "Warning: the benchmark's own lists put some images in two "
        "splits, and they stay there: " +
        InWords(twins));
  }
  Report(tally, options, departures);
  return writer->Finish(benchmark, tally.Rules(recipe), tally.largest_source,
                        departures);
}

}  // namespace fsl
