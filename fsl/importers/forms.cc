#include "fsl/importers/forms.h"

#include <algorithm>

#include "fsl/base/status.h"
#include "fsl/formats/archive.h"
#include "fsl/importers/csv_lists.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

// So few pictures beside archives are not the data.
constexpr int kMaxPreviews = 3;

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
                          Aliases& aliases) {
  if (!fs::is_directory(source)) {
    const fs::path folder = scratch / "outer";
    aliases.emplace_back(folder, source);
    FSL_RETURN_IF_ERROR(Unpack(source, folder));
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
      FSL_RETURN_IF_ERROR(Unpack(file, place.parent_path() / stem));
    }
  }
  return WalkTree(joined);
}

absl::StatusOr<Listing> ReadTree(const Tree& tree, std::vector<fs::path> tables,
                                 const ReadOptions& options, Aliases& aliases) {
  if (tables.empty() && HasPickles(tree)) return ReadPickles(tree, options);
  if (options.bgr)
    return InputError(
        "--channels is for arrays, and this source has none. Leave it out.");
  Tree elsewhere;
  if (!options.pictures.empty()) {
    FSL_ASSIGN_OR_RETURN(
        elsewhere,
        Open(options.pictures, options.scratch / "pictures", aliases));
  }
  const Tree& pictures = options.pictures.empty() ? tree : elsewhere;
  if (!tables.empty()) return ReadCsvLists(tables, pictures);
  if (tree.Find("novel.json")) return ReadJsonLists(tree, pictures);
  if (const auto file = tree.Find("cars_train_annos.mat"))
    return ReadCars(*file, pictures);
  tables = FindTables(tree);
  if (!tables.empty()) return ReadCsvLists(tables, pictures);
  if (!options.pictures.empty())
    return InputError("--pictures is for lists, and ", tree.root.string(),
                      " has none. Leave it out.");
  // Without classes of its own, a folder's table was meant, and has a fault.
  if (const auto table = std::ranges::find_if(tree.documents, IsTable);
      table != tree.documents.end() && tree.folders.size() == 1)
    return ReadCsvLists({*table}, pictures);
  return ReadFolders(tree);
}

}  // namespace

absl::StatusOr<Listing> ReadSource(const fs::path& given,
                                   const ReadOptions& options,
                                   Aliases& aliases) {
  fs::path source = fs::absolute(given).lexically_normal();
  if (!source.has_filename()) source = source.parent_path();
  std::vector<fs::path> tables;
  if (!fs::is_directory(source) && IsTable(source)) {
    tables = {source};
    source = source.parent_path();
  } else if (const fs::path end = source.extension();
             !fs::is_directory(source) && (end == ".pkl" || end == ".pickle" ||
                                           end == ".npz" || end == ".json")) {
    FSL_RETURN_IF_ERROR(MapDownload(source).status());
    return InputError(source.string(),
                      " is one part of a data set. Name its folder.");
  }
  Tree tree{source};
  if (tables.empty() || options.pictures.empty() || options.crop_to_boxes) {
    FSL_ASSIGN_OR_RETURN(tree, Open(source, options.scratch, aliases));
  }
  FSL_ASSIGN_OR_RETURN(Listing listing,
                       ReadTree(tree, tables, options, aliases));
  if (options.crop_to_boxes) {
    FSL_RETURN_IF_ERROR(CropToBoxes(tree, listing));
  } else if (tree.Find("bounding_boxes.txt")) {
    listing.notes.emplace_back(
        "Kept the whole photographs; --crop=box cuts them to their boxes.");
  }
  return listing;
}

}  // namespace fsl
