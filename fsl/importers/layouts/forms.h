// The forms in which data sets come. docs/data.md lists them.

#ifndef FSL_IMPORTERS_LAYOUTS_FORMS_H_
#define FSL_IMPORTERS_LAYOUTS_FORMS_H_

#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/importers/layouts/label_table.h"
#include "fsl/importers/layouts/listing.h"
#include "fsl/importers/layouts/tree.h"

namespace fsl {

// docs/data.md explains the flags that these stand for.
struct ReadOptions {
  std::filesystem::path pictures;
  LabelColumns columns;
  bool ignore_tables = false;
  bool wants_split = true;  // false if the user has chosen one
  bool crop_to_boxes = false;
  std::optional<bool> bgr;  // of arrays; by default, as their form usually is
  std::string encoding;     // of the names in archives
  // An empty folder, which must last as long as the listing.
  std::filesystem::path scratch;
};

// Each folder that was unpacked, with its archive.
using Aliases = std::vector<std::pair<std::string, std::string>>;

// Works out the form of a folder, an archive or a table, and reads it.
absl::StatusOr<Listing> ReadSource(const std::filesystem::path& given,
                                   const ReadOptions& options,
                                   Aliases& aliases);

// In pickled.cc.
absl::StatusOr<Listing> ReadPickles(const Tree& tree,
                                    const ReadOptions& options);

// In json_lists.cc: novel.json, with any base.json and val.json beside it.
absl::StatusOr<Listing> ReadJsonLists(const Tree& lists,
                                      const PictureIndex& pictures);

// And EasyFSL's train.json, val.json and test.json, which list class folders.
std::vector<std::filesystem::path> FindClassLists(const Tree& tree);
absl::StatusOr<Listing> ReadClassLists(
    const std::vector<std::filesystem::path>& lists,
    const PictureIndex& pictures);

// In tables_or_folders.cc: whichever give the labels, or both.
absl::StatusOr<Listing> ReadTablesOrFolders(const Tree& tree,
                                            const PictureIndex& pictures,
                                            const ReadOptions& options);

// In cars.cc.
absl::StatusOr<Listing> ReadCars(const std::filesystem::path& annotations,
                                 const PictureIndex& pictures);

// In cross_domain.cc: class folders, or the part of them that is Places,
// Plantae, CropDisease or Tiny ImageNet.
absl::StatusOr<Listing> ReadFolders(const Tree& tree);

// In boxes.cc.
absl::Status CropToBoxes(const Tree& tree, Listing& listing);

}  // namespace fsl

#endif  // FSL_IMPORTERS_LAYOUTS_FORMS_H_
