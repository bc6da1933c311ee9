// CUB's bounding boxes.

#include <algorithm>
#include <sstream>

#include "fsl/base/status.h"
#include "fsl/formats/bytes.h"
#include "fsl/importers/layouts/forms.h"

namespace fsl {

absl::Status CropToBoxes(const Tree& tree, Listing& listing) {
  const auto boxes = tree.Find("bounding_boxes.txt");
  if (!boxes) {
    return InputError(
        "--crop=box needs CUB's bounding_boxes.txt and images.txt in ",
        tree.root.string(), ". Import the original download.");
  }
  FSL_ASSIGN_OR_RETURN(const Mapping box_text, MapDownload(*boxes));
  FSL_ASSIGN_OR_RETURN(const Mapping name_text,
                       MapDownload(boxes->parent_path() / "images.txt"));
  std::map<std::string, std::string> names;  // by number
  std::istringstream lines{std::string(name_text.bytes())};
  for (std::string number, path; lines >> number >> path;)
    names[number] = LowerName(path);
  std::map<std::string, BoundingBox> by_name;
  lines = std::istringstream(std::string(box_text.bytes()));
  for (std::string number; lines >> number;) {
    BoundingBox& box = by_name[names[number]];
    for (int* value : {&box.left, &box.top, &box.width, &box.height}) {
      double real = 0;
      lines >> real;
      *value = static_cast<int>(std::clamp(real, 0.0, 1e6));
    }
  }
  for (auto& [name, listed] : listing.classes) {
    for (Item& item : listed.items) {
      item.box = by_name[LowerName(item.file)];
      if (item.box.width > 0 && item.box.height > 0) continue;
      return InputError(boxes->string(), " has no box for ", item.file,
                        ". Download it again, or leave out --crop.");
    }
  }
  listing.departures.emplace_back(
      "The images are cropped to their bounding boxes.");
  return absl::OkStatus();
}

}  // namespace fsl
