#include "fsl/importers/packing.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "fsl/base/status.h"
#include "fsl/importers/copies.h"
#include "fsl/importers/pictures/value_range.h"
#include "fsl/importers/squares.h"
#include "fsl/packs/pack_writer.h"

namespace fsl {
namespace {

constexpr size_t kMaxBrokenFiles = 1000;

// One pass over the images, and what it has shown.
class Packer {
 public:
  Packer(const ImportOptions& options, const ClassSplit& split,
         SquareLoader& loader)
      : options_(options), split_(split), loader_(loader) {}

  absl::Status AddAll(const Listing& listing, PackWriter& writer) {
    const int64_t total = listing.Images();
    keeps_copies_ = split_.standard && split_.benchmark->images == total;
    int64_t done = 0;
    for (const auto& [name, listed] : listing.classes) {
      FSL_ASSIGN_OR_RETURN(const auto images, Images(listing, name));
      if (std::ssize(images) < options_.min_images) {
        small_.push_back(name);
      } else if (broken_.empty() || options_.skip_broken) {
        FSL_RETURN_IF_ERROR(
            writer.AddClass(name, split_.splits.at(name), images));
      }
      options_.progress(done += std::ssize(listed.items), total);
      if (broken_.size() >= kMaxBrokenFiles && !options_.skip_broken) break;
    }
    if (!broken_.empty() && !options_.skip_broken) {
      return InputError("Cannot use ", broken_.size(), " of the ",
                        done < total ? "first " : "", done, " files:\n  ",
                        absl::StrJoin(broken_, "\n  "),
                        "\nReplace or remove them, or add --skip_broken. "
                        "Nothing was stored.");
    }
    return CheckResult(listing);
  }

  const CopyFinder& copies() const { return copies_; }

  // Tells the user, and completes `facts`.
  void Report(PackInfo& facts) const {
    const auto depart = [&](const auto&... parts) {
      facts.departures.push_back(absl::StrCat(parts...));
    };
    for (const std::string& file : broken_) options_.note("Skipped: " + file);
    if (!broken_.empty())
      depart("Broken files that the import skipped: ", broken_.size(), ".");
    if (const Pairs& twice = copies_.WithinClasses();
        !twice.empty() && !keeps_copies_) {
      options_.note("Copies within a class, which are left out: " +
                    InWords(twice));
      depart("Copies within a class that the import left out: ", twice.size(),
             ".");
    }
    if (!small_.empty()) {
      depart("Classes that the import left out, with ",
             options_.min_images == 1
                 ? "no image of their own"
                 : absl::StrCat("fewer than ", options_.min_images, " images"),
             ": ", small_.size(), " (", SomeOf(small_), ").");
    }
    facts.largest_source = largest_source_;
    facts.range = loader_.recipe().decoding.range;
    facts.resize_rule = Rules();
    if (facts.range && !options_.range)
      options_.note(DescribeRange(*facts.range));
  }

 private:
  absl::StatusOr<std::vector<PackImage>> Images(const Listing& listing,
                                                const std::string& name) {
    const std::vector<Item>& items = listing.classes.at(name).items;
    std::vector<absl::StatusOr<Square>> squares = loader_.Load(items);
    const bool may_stay =
        std::ranges::count_if(squares, &absl::StatusOr<Square>::ok) >=
        options_.min_images;
    std::vector<PackImage> images;
    copies_.BeginClass();
    for (size_t i = 0; i < items.size(); ++i) {
      if (const absl::Status& status = squares[i].status(); !status.ok()) {
        // The others will need the same flag.
        if (!absl::IsInvalidArgument(status) && !options_.skip_broken)
          return status;
        broken_.emplace_back(status.message());
      } else if (may_stay && (copies_.Add(squares[i]->pixels, items[i],
                                          split_.splits.at(name)) ||
                              keeps_copies_)) {
        ++rules_[squares[i]->rule];
        largest_source_ = std::max(largest_source_, squares[i]->source_side);
        images.push_back(
            {std::move(squares[i]->pixels), items[i].NameIn(listing.root)});
      }
    }
    return images;
  }

  absl::Status CheckResult(const Listing& listing) const {
    if (options_.range && !loader_.recipe().decoding.range) {
      return InputError("--range is for pictures of more than 8 bits, and ",
                        options_.source.string(), " has none. Leave it out.");
    }
    if (const Item* blank = copies_.Blank()) {
      return InputError("Most pictures come out blank and alike, as ",
                        blank->Name(),
                        " does. If they are not, choose another --range or "
                        "--bands. Nothing was stored.");
    }
    if (listing.classes.size() - small_.size() >= 2) return absl::OkStatus();
    return InputError("Fewer than 2 classes have ", options_.min_images,
                      " or more usable images that are not copies. Add some, "
                      "or lower --min_images.",
                      broken_.empty() ? "" : " Skipped: " + SomeOf(broken_));
  }

  std::string Rules() const {
    const Decoding& decoding = loader_.recipe().decoding;
    std::string words;
    if (!decoding.bands.empty())
      words = "bands " + absl::StrJoin(decoding.bands, ",") + "; ";
    for (const auto& [rule, count] : rules_) {
      absl::StrAppend(&words, DescribeResizeRule(rule, options_.size), " (",
                      count, count == 1 ? " image); " : " images); ");
    }
    return words + (decoding.orientation == Orientation::kAsStored
                        ? "EXIF rotation ignored"
                        : "EXIF rotation applied");
  }

  const ImportOptions& options_;
  const ClassSplit& split_;
  SquareLoader& loader_;
  bool keeps_copies_ = false;
  CopyFinder copies_;
  std::map<ResizeRule, int64_t> rules_;
  int largest_source_ = 0;
  std::vector<std::string> broken_, small_;
};

absl::Status Write(const Listing& listing, const ClassSplit& split,
                   PackInfo facts, const std::filesystem::path& path,
                   const ImportOptions& options, SquareLoader& loader) {
  FSL_ASSIGN_OR_RETURN(
      auto writer, PackWriter::Create(path, options.size, listing.Images()));
  Packer packer(options, split, loader);
  FSL_RETURN_IF_ERROR(packer.AddAll(listing, *writer));
  const Pairs shared = packer.copies().AcrossSplits();
  if (!shared.empty() && split.standard) {
    options.note(
        "Warning: the benchmark's own lists put some images in two splits, and "
        "they stay there: " +
        InWords(shared));
  } else if (!shared.empty()) {
    options.note(
        "Images that occur in two splits stay only in the later of train, val "
        "and test. Copies left out: " +
        InWords(shared));
    facts.departures.push_back(absl::StrCat(
        "Images that the import kept out of training or validation, as a later "
        "split has them too: ",
        shared.size(), "."));
    writer.reset();
    return Write(Without(shared, listing), split, facts, path, options, loader);
  }
  packer.Report(facts);
  return writer->Finish(facts);
}

}  // namespace

absl::Status WritePack(const Listing& listing, const ClassSplit& split,
                       const std::string& benchmark,
                       const std::filesystem::path& path,
                       const ImportOptions& options) {
  // Published results come from loaders that ignore the EXIF rotation.
  SquareLoader loader(
      listing,
      {options.size,
       {split.benchmark ? Orientation::kAsStored : Orientation::kUpright,
        options.bands, options.range},
       split.benchmark ? split.benchmark->ready_made_size : 0});
  PackInfo facts{.benchmark = benchmark, .departures = listing.departures};
  std::ranges::copy(split.departures, std::back_inserter(facts.departures));
  return Write(listing, split, facts, path, options, loader);
}

}  // namespace fsl
