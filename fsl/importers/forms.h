// The forms in which data sets come. docs/data.md lists them.

#ifndef FSL_IMPORTERS_FORMS_H_
#define FSL_IMPORTERS_FORMS_H_

#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/importers/listing.h"
#include "fsl/importers/tree.h"

namespace fsl {

// See ImportOptions.
struct ReadOptions {
  std::filesystem::path pictures;
  bool crop_to_boxes = false;
  std::optional<bool> bgr;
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
bool HasPickles(const Tree& tree);
absl::StatusOr<Listing> ReadPickles(const Tree& tree,
                                    const ReadOptions& options);

// In json_lists.cc: novel.json, with any base.json and val.json beside it.
absl::StatusOr<Listing> ReadJsonLists(const Tree& lists, const Tree& pictures);

// In cars.cc.
absl::StatusOr<Listing> ReadCars(const std::filesystem::path& annotations,
                                 const Tree& pictures);

// In cross_domain.cc: class folders, or the part of them that is Places,
// Plantae or CropDisease.
absl::StatusOr<Listing> ReadFolders(const Tree& tree);

// In boxes.cc.
absl::Status CropToBoxes(const Tree& tree, Listing& listing);

}  // namespace fsl

#endif  // FSL_IMPORTERS_FORMS_H_
