#include "fsl/importers/import.h"

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "fsl/base/status.h"
#include "fsl/importers/layouts/class_folders.h"
#include "fsl/importers/layouts/forms.h"
#include "fsl/importers/packing.h"
#include "fsl/packs/catalog.h"
#include "fsl/packs/pack_reader.h"
#include "fsl/tracking/lease.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

constexpr int kMinSize = 8;
constexpr int64_t kMaxClassBytes = int64_t{8} << 30;

absl::Status CheckClasses(const Listing& listing,
                          const ImportOptions& options) {
  if (listing.classes.size() < 2)
    return InputError(options.source.string(),
                      " has fewer than 2 classes. Add more.");
  for (const auto& [name, listed] : listing.classes) {
    if (std::ssize(listed.items) * ImageBytes(options.size) > kMaxClassBytes) {
      return InputError("The ", listed.items.size(), " images of ", name,
                        " pass the limit of ", kMaxClassBytes >> 30,
                        " GiB for a class. Use a smaller --size.");
    }
  }
  return CheckClassNames(listing, options.source);
}

// A slip in one label would make a class of its own.
void WarnOfLookalikes(const Listing& listing, const ImportOptions& options) {
  std::map<std::string, std::string> seen;
  for (const auto& [name, listed] : listing.classes) {
    const auto [first, is_new] =
        seen.emplace(absl::StripSuffix(absl::AsciiStrToLower(name), "."), name);
    if (!is_new)
      options.note(absl::StrCat("Warning: \"", first->second, "\" and \"", name,
                                "\" are two classes."));
    const std::vector<std::string> words =
        absl::StrSplit(name, absl::ByAnyChar(" ,;|"), absl::SkipEmpty());
    if (words.size() > 1 &&
        std::ranges::all_of(words, [&](const std::string& word) {
          return listing.classes.contains(word);
        }))
      options.note("Warning: \"" + name +
                   "\" looks like several labels, and is a class of its own.");
  }
}

// The benchmark that the data is, or that its name says it is; or nothing. A
// count that does not match is a departure.
std::string CheckCounts(const ClassSplit& split, const ImportOptions& options,
                        Listing& listing) {
  const Benchmark* named = FindBenchmark(options.name);
  const Benchmark* benchmark = split.benchmark ? split.benchmark : named;
  if (benchmark == nullptr) return "";
  if (named != nullptr && named != benchmark) {
    options.note(absl::StrCat("Warning: this is ", benchmark->name, ", with ",
                              benchmark->classes, " classes, and ", named->name,
                              " has ", named->classes, "."));
  }
  const auto differs = [&](const char* what, int64_t found, int64_t expected) {
    if (expected == 0 || found == expected) return false;
    listing.departures.push_back(absl::StrCat("The data has ", found, " ", what,
                                              ", and ", benchmark->name,
                                              " has ", expected, "."));
    options.note("Warning: " + listing.departures.back());
    return true;
  };
  if (differs("classes", std::ssize(listing.classes), benchmark->classes))
    return "";
  differs("images", listing.Images(), benchmark->images);
  // A name is believed only where we do not know the classes.
  return split.benchmark || benchmark->splits.empty() ? benchmark->name : "";
}

absl::Status Import(const ImportOptions& options, const fs::path& path,
                    const fs::path& scratch, Aliases& aliases) {
  FSL_ASSIGN_OR_RETURN(
      Listing listing,
      ReadSource(options.source,
                 {.pictures = options.pictures,
                  .columns = {options.file_column, options.label_column},
                  .ignore_tables = options.ignore_tables,
                  .wants_split = options.split.empty(),
                  .crop_to_boxes = options.crop_to_boxes,
                  .bgr = options.bgr,
                  .encoding = options.encoding,
                  .scratch = scratch},
                 aliases));
  FSL_RETURN_IF_ERROR(CheckClasses(listing, options));
  FSL_ASSIGN_OR_RETURN(
      const ClassSplit split,
      SplitClasses(listing, options.split_seed, options.split));
  options.note(absl::StrCat("Found ", listing.Images(), " images in ",
                            listing.classes.size(), " classes."));
  for (const std::string& note : listing.notes) options.note(note);
  for (const std::string& note : split.notes) options.note(note);
  WarnOfLookalikes(listing, options);
  const std::string benchmark = CheckCounts(split, options, listing);
  return WritePack(listing, split, benchmark, path, options);
}

}  // namespace

absl::StatusOr<fs::path> CheckDestination(const ImportOptions& options) {
  FSL_ASSIGN_OR_RETURN(fs::path pack,
                       DatasetPath(options.data_dir, options.name));
  if (options.size < kMinSize || options.size > kMaxPackSize) {
    return InputError("--size must be from ", kMinSize, " to ", kMaxPackSize,
                      ", not ", options.size, ".");
  }
  if (options.min_images < 1)
    return InputError("--min_images must be at least 1.");
  if (std::error_code error; options.overwrite || !fs::exists(pack, error))
    return pack;
  return absl::AlreadyExistsError(absl::StrCat(
      "The data set \"", options.name, "\" already exists, as ", pack.string(),
      ". Choose another --name, or add --overwrite to replace it."));
}

absl::StatusOr<Pack> ImportDataset(const ImportOptions& options) {
  FSL_ASSIGN_OR_RETURN(const fs::path path, CheckDestination(options));
  std::error_code error;
  if (!fs::exists(options.source, error)) {
    return InputError("Cannot import ", options.source.string(), ": ",
                      error ? error.message() : "no such file or folder",
                      ". Check the path.");
  }
  // Hidden, so that a data folder inside the source is not read as part of it.
  const std::string hidden =
      fs::absolute(options.data_dir) / ("." + options.name);
  const auto lease = Lease::Take(hidden + ".lease");
  if (absl::IsUnavailable(lease.status())) {
    return InputError("Another import is writing ", path.string(),
                      ". Wait for it, or choose another name.");
  }
  FSL_RETURN_IF_ERROR(lease.status());
  const fs::path scratch = hidden + ".unpacked";
  fs::remove_all(scratch, error);
  fs::create_directories(scratch, error);
  const absl::Cleanup tidy = [&] { fs::remove_all(scratch, error); };

  // Users know the files by their archive's name.
  Aliases aliases;
  ImportOptions aliased = options;
  aliased.note = [&](const std::string& note) {
    options.note(absl::StrReplaceAll(note, aliases));
  };
  const absl::Status status = Import(aliased, path, scratch, aliases);
  if (status.ok()) return OpenPack(path);
  return absl::Status(status.code(),
                      absl::StrReplaceAll(status.message(), aliases));
}

}  // namespace fsl
