#include "fsl/importers/layouts/forms.h"

#include <algorithm>

#include "fsl/base/status.h"
#include "fsl/formats/archive.h"
#include "fsl/importers/layouts/pickle_names.h"
#include "fsl/importers/layouts/table_formats.h"
#include "fsl/importers/layouts/tables.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

// So few pictures beside archives are not the data.
constexpr int kMaxPreviews = 3;

fs::path Absolute(const fs::path& given) {
  const fs::path path = fs::absolute(given).lexically_normal();
  return path.has_filename() ? path : path.parent_path();
}

// Without its extensions; empty if the name is not an archive's.
std::string ArchiveStem(const fs::path& file) {
  for (const std::string_view end :
       {".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst"}) {
    const std::string name = file.filename();
    if (LowerName(file).ends_with(end))
      return name.substr(0, name.size() - end.size());
  }
  return "";
}

// A folder or an archive. If it holds archives in place of images, as
// Omniglot's and ChestX's downloads do, those are unpacked too.
absl::StatusOr<Tree> Open(fs::path source, const fs::path& scratch,
                          const std::string& encoding, Aliases& aliases) {
  if (!fs::is_directory(source)) {
    const fs::path folder = scratch / "outer";
    aliases.emplace_back(folder, source);
    FSL_RETURN_IF_ERROR(Unpack(source, folder, encoding));
    fs::create_directories(source = folder);
  }
  FSL_ASSIGN_OR_RETURN(Tree tree, WalkTree(source));
  if (tree.Pictures() > kMaxPreviews || HasPickles(tree) ||
      std::ranges::all_of(tree.documents, &std::string::empty, ArchiveStem))
    return tree;
  const fs::path joined = scratch / "inner";
  aliases.emplace_back(joined, aliases.empty() || source != aliases.back().first
                                   ? source.string()
                                   : aliases.back().second);
  for (const fs::path& file : tree.documents) {
    const fs::path place = joined / file.lexically_relative(source);
    fs::create_directories(place.parent_path());
    if (const std::string stem = ArchiveStem(file); stem.empty()) {
      fs::create_symlink(fs::absolute(file), place);
    } else {
      FSL_RETURN_IF_ERROR(Unpack(file, place.parent_path() / stem, encoding));
    }
  }
  return WalkTree(joined);
}

// `table` is the one that the user named, if any.
absl::StatusOr<Listing> ReadLabels(const Tree& tree, const fs::path& table,
                                   const PictureIndex& pictures,
                                   const ReadOptions& options) {
  if (!table.empty()) {
    FSL_ASSIGN_OR_RETURN(
        Listing listing,
        ReadTables({table}, tree.root, pictures, options.columns));
    if (!listing.classes.empty()) return listing;
    return InputError(table.string(),
                      " gives no labels. Add a column called label.");
  }
  if (options.ignore_tables)
    return ReadTablesOrFolders(tree, pictures, options);
  if (tree.Find("novel.json")) return ReadJsonLists(tree, pictures);
  if (const auto lists = FindClassLists(tree); !lists.empty())
    return ReadClassLists(lists, pictures);
  if (const auto file = tree.Find("cars_train_annos.mat"))
    return ReadCars(*file, pictures);
  if (const auto file = std::ranges::find_if(tree.documents, IsBenchmarkTable);
      file != tree.documents.end())
    return ReadTables({*file}, tree.root, pictures, {});
  return ReadTablesOrFolders(tree, pictures, options);
}

absl::StatusOr<Listing> ReadTree(const Tree& tree, const fs::path& table,
                                 const ReadOptions& options, Aliases& aliases) {
  if (table.empty() && HasPickles(tree)) {
    FSL_ASSIGN_OR_RETURN(Listing listing, ReadPickles(tree, options));
    listing.root = tree.root;
    return listing;
  }
  if (options.bgr)
    return InputError(
        "--channels is for arrays, and this source has none. Leave it out.");
  Tree elsewhere;
  if (!options.pictures.empty()) {
    FSL_ASSIGN_OR_RETURN(elsewhere, Open(Absolute(options.pictures),
                                         options.scratch / "pictures",
                                         options.encoding, aliases));
  }
  const Tree& pictures = options.pictures.empty() ? tree : elsewhere;
  // Class folders alone need no index.
  const Tree none{tree.root};
  const PictureIndex index(table.empty() && tree.documents.empty() ? none
                                                                   : pictures);
  FSL_ASSIGN_OR_RETURN(Listing listing,
                       ReadLabels(tree, table, index, options));
  listing.root = pictures.root;
  if (const int64_t unlisted = pictures.Pictures() - listing.Images();
      unlisted > 0 && !listing.is_of_folders)
    listing.notes.push_back(absl::StrCat(
        "Pictures that are not listed, and so are left out: ", unlisted, "."));
  return listing;
}

// Whether the file needs others beside it.
bool IsPart(const fs::path& file) {
  const std::string name = LowerName(file), stem = LowerName(file.stem());
  return name.ends_with(".pkl") || name.ends_with(".pickle") ||
         name.ends_with(".npz") ||
         (name.ends_with(".json") &&
          (stem == "base" || stem == "novel" || SplitNamed(stem)));
}

}  // namespace

absl::StatusOr<Listing> ReadSource(const fs::path& given,
                                   const ReadOptions& options,
                                   Aliases& aliases) {
  fs::path source = Absolute(given), table;
  if (!fs::is_directory(source)) {
    FSL_RETURN_IF_ERROR(MapDownload(source).status());
    FSL_RETURN_IF_ERROR(CheckTableKind(source));
    if (IsPart(source)) {
      return InputError(source.string(),
                        " is one part of a data set. Name its folder.");
    }
    if (IsTable(source)) table = std::exchange(source, source.parent_path());
  }
  Tree tree{source};
  if (table.empty() || options.pictures.empty() || options.crop_to_boxes) {
    FSL_ASSIGN_OR_RETURN(
        tree, Open(source, options.scratch, options.encoding, aliases));
  }
  FSL_ASSIGN_OR_RETURN(Listing listing,
                       ReadTree(tree, table, options, aliases));
  if (options.crop_to_boxes) {
    FSL_RETURN_IF_ERROR(CropToBoxes(tree, listing));
  } else if (tree.Find("bounding_boxes.txt")) {
    listing.notes.emplace_back(
        "Kept the whole photographs; --crop=box cuts them to their boxes.");
  }
  return listing;
}

}  // namespace fsl
