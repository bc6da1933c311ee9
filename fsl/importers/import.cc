#include "fsl/importers/import.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <system_error>
#include <thread>
#include <utility>

#include "absl/strings/str_join.h"
#include "fsl/base/status.h"
#include "fsl/importers/class_folders.h"
#include "fsl/importers/class_split.h"
#include "fsl/importers/csv_lists.h"
#include "fsl/importers/decode.h"
#include "fsl/importers/resize.h"
#include "fsl/packs/catalog.h"
#include "fsl/packs/pack_reader.h"
#include "fsl/packs/pack_writer.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

constexpr int kMinSize = 8;
constexpr int64_t kMaxClassBytes = int64_t{8} << 30;
constexpr size_t kMaxBrokenFiles = 1000;

struct Square {
  std::vector<uint8_t> pixels;
  ResizeRule rule;
  int source_side;  // the shorter one
};

absl::StatusOr<Square> LoadSquare(const fs::path& file, int size,
                                  const Benchmark* benchmark) {
  // Published results come from loaders that ignore the EXIF rotation.
  FSL_ASSIGN_OR_RETURN(RgbImage image,
                       DecodeImage(file, benchmark ? Orientation::kAsStored
                                                   : Orientation::kUpright));
  const int side = std::min(image.width, image.height);
  const ResizeRule rule =
      ChooseResizeRule(image.width, image.height, size,
                       benchmark ? benchmark->ready_made_size : 0);
  return Square{ApplyResizeRule(std::move(image), rule, size).pixels, rule,
                side};
}

std::vector<absl::StatusOr<Square>> LoadSquares(
    const std::vector<fs::path>& files, int size, const Benchmark* benchmark) {
  std::vector<absl::StatusOr<Square>> squares(files.size());
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t i = next++; i < files.size(); i = next++) {
      squares[i] = LoadSquare(files[i], size, benchmark);
    }
  };
  const size_t threads =
      std::min<size_t>(std::thread::hardware_concurrency(), files.size());
  std::vector<std::future<void>> others;
  for (size_t i = 1; i < threads; ++i) {
    others.push_back(std::async(std::launch::async, work));
  }
  work();
  for (std::future<void>& other : others) other.get();
  return squares;
}

std::string DescribeRules(const std::map<ResizeRule, int64_t>& counts, int size,
                          const Benchmark* benchmark) {
  std::string words;
  for (const auto& [rule, count] : counts) {
    absl::StrAppend(&words, DescribeResizeRule(rule, size), " (", count,
                    count == 1 ? " image); " : " images); ");
  }
  return words +
         (benchmark ? "EXIF rotation ignored" : "EXIF rotation applied");
}

absl::Status WritePack(const Listing& listing, const ClassSplit& split,
                       int64_t total, const ImportOptions& options,
                       PackWriter& writer) {
  std::vector<std::string> broken;
  std::map<ResizeRule, int64_t> rules;
  int largest_source = 0;
  int64_t done = 0;
  for (const auto& [name, listed] : listing.classes) {
    std::vector<std::vector<uint8_t>> images;
    for (absl::StatusOr<Square>& square :
         LoadSquares(listed.files, options.size, split.benchmark)) {
      if (!square.ok()) {
        broken.emplace_back(square.status().message());
        continue;
      }
      ++rules[square->rule];
      largest_source = std::max(largest_source, square->source_side);
      images.push_back(std::move(square->pixels));
    }
    if (broken.empty()) {
      FSL_RETURN_IF_ERROR(writer.AddClass(name, split.splits.at(name), images));
    }
    done += std::ssize(listed.files);
    options.progress(done, total);
    if (broken.size() >= kMaxBrokenFiles) break;
  }
  if (!broken.empty()) {
    return InputError("Cannot use ", broken.size(), " of the ",
                      done < total ? "first " : "", done, " files:\n  ",
                      absl::StrJoin(broken, "\n  "),
                      "\nReplace or remove them and import again. Nothing was "
                      "stored.");
  }
  return writer.Finish(split.benchmark ? split.benchmark->name : "",
                       DescribeRules(rules, options.size, split.benchmark),
                       largest_source);
}

absl::Status CheckOptions(const ImportOptions& options, const fs::path& pack) {
  if (options.size < kMinSize || options.size > kMaxPackSize) {
    return InputError("--size must be from ", kMinSize, " to ", kMaxPackSize,
                      ", not ", options.size, ".");
  }
  std::error_code error;
  if (!options.overwrite && fs::exists(pack, error)) {
    return absl::AlreadyExistsError(absl::StrCat(
        "The data set \"", options.name, "\" already exists, as ",
        pack.string(),
        ". Choose another --name, or add --overwrite to replace it."));
  }
  if (fs::is_directory(options.source, error)) return absl::OkStatus();
  return InputError("Cannot import ", options.source.string(), ": ",
                    error ? error.message() : "it is not a folder",
                    ". Name the data set's folder; unpack an archive first.");
}

absl::StatusOr<int64_t> CountImages(const Listing& listing,
                                    const ImportOptions& options) {
  if (listing.classes.size() < 2) {
    return InputError(options.source.string(),
                      " has fewer than 2 classes. Add more.");
  }
  int64_t total = 0;
  for (const auto& [name, listed] : listing.classes) {
    if (std::ssize(listed.files) * ImageBytes(options.size) > kMaxClassBytes) {
      return InputError("The ", listed.files.size(), " images of ", name,
                        " pass the limit of ", kMaxClassBytes >> 30,
                        " GiB for a class. Use a smaller --size.");
    }
    total += std::ssize(listed.files);
  }
  return total;
}

}  // namespace

absl::StatusOr<Pack> ImportDataset(const ImportOptions& options) {
  FSL_ASSIGN_OR_RETURN(const fs::path path,
                       DatasetPath(options.data_dir, options.name));
  FSL_RETURN_IF_ERROR(CheckOptions(options, path));
  FSL_ASSIGN_OR_RETURN(const Listing listing,
                       HasCsvLists(options.source)
                           ? ReadCsvLists(options.source)
                           : ListClassFolders(options.source));
  FSL_ASSIGN_OR_RETURN(const int64_t total, CountImages(listing, options));
  FSL_ASSIGN_OR_RETURN(const ClassSplit split,
                       SplitClasses(listing, options.split_seed));
  options.note(absl::StrCat("Found ", total, " images in ",
                            listing.classes.size(), " classes."));
  for (const std::string& note : listing.notes) options.note(note);
  for (const std::string& note : split.notes) options.note(note);

  FSL_ASSIGN_OR_RETURN(const auto writer,
                       PackWriter::Create(path, options.size, total));
  FSL_RETURN_IF_ERROR(WritePack(listing, split, total, options, *writer));
  return OpenPack(path);
}

}  // namespace fsl
