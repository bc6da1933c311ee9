// What a reader of one form of data set finds, before anything is decoded.

#ifndef FSL_IMPORTERS_LAYOUTS_LISTING_H_
#define FSL_IMPORTERS_LAYOUTS_LISTING_H_

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fsl/formats/bytes.h"
#include "fsl/packs/pack.h"

namespace fsl {

// An accented name is the same whether or not its accents are separate
// characters, as macOS writes them.
std::string Composed(const std::string& name);

// With a replacement character for each byte that is not UTF-8.
std::string ValidText(const std::string& name);

// A no-break space would make a second class that looks the same.
std::string CleanLabel(std::string_view label);

struct BoundingBox {
  int left = 0, top = 0, width = 0, height = 0;
};

// One image: a file, or a part of one.
struct Item {
  enum class Form : uint8_t { kFile, kEncoded, kRgb, kBgr, kPlanar };

  // For messages.
  std::string Name() const;
  // For the pack: without `root`, if it lies there.
  std::string NameIn(const std::filesystem::path& root) const;

  std::string file;
  int64_t index = -1;  // in the file
  Form form = Form::kFile;
  std::string_view bytes;
  int width = 0, height = 0;  // of raw pixels
  BoundingBox box;            // to keep, unless empty
};

struct ListedClass {
  std::vector<Item> items;
  // Where the source put the class's images; empty if it has no split.
  std::set<Split> splits;
};

struct Listing {
  // Finds or adds the class of that name, once Composed.
  ListedClass& Class(const std::string& name) {
    return classes[Composed(name)];
  }
  int64_t Images() const;

  std::filesystem::path root;  // of the files
  // By name, which is the order of a pack's classes.
  std::map<std::string, ListedClass> classes;
  // Sentences for the user: what was found and what was left out.
  std::vector<std::string> notes;
  std::vector<std::string> departures;  // see PackInfo
  // That the source's layout points to, if any.
  std::string benchmark;
  bool is_of_folders = false;     // whose notes say what they leave out
  std::vector<Mapping> mappings;  // that the items' bytes lie in
};

// In any case, and also such words as "validation".
std::optional<Split> SplitNamed(std::string_view word);

// Of a name that has one such word among others, as seg_train, train2017 and
// trainLabels.csv have.
std::optional<Split> SplitWithin(std::string_view name);

// Of the outermost folder whose name has one.
std::optional<Split> SplitOfFolders(std::span<const std::string> names);

// Chen et al.'s (2019) split, for the class at `place`, from 0.
Split SplitByFours(size_t place);

}  // namespace fsl

#endif  // FSL_IMPORTERS_LAYOUTS_LISTING_H_
