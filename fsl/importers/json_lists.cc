#include "fsl/base/status.h"
#include "fsl/formats/bytes.h"
#include "fsl/importers/forms.h"
#include "fsl/importers/listed_files.h"
#include "nlohmann/json.hpp"

namespace fsl {

absl::StatusOr<Listing> ReadJsonLists(const Tree& lists, const Tree& pictures) {
  ListedFiles files(pictures);
  const std::filesystem::path folder = lists.Find("novel.json")->parent_path();
  for (const auto& [name, split] : {std::pair("base.json", Split::kTrain),
                                    {"val.json", Split::kVal},
                                    {"novel.json", Split::kTest}}) {
    const std::filesystem::path list = folder / name;
    if (!std::filesystem::exists(list)) continue;
    FSL_ASSIGN_OR_RETURN(const Mapping text, MapDownload(list));
    std::vector<std::string> names, images;
    std::vector<size_t> labels;
    FSL_RETURN_IF_ERROR(Parse(list, [&] {
      try {
        const auto json = nlohmann::json::parse(text.bytes());
        json.at("label_names").get_to(names);
        json.at("image_names").get_to(images);
        json.at("image_labels").get_to(labels);
      } catch (const nlohmann::json::exception&) {
        throw FormatError(
            "is no JSON with the lists label_names, image_names and "
            "image_labels");
      }
      Require(images.size() == labels.size());
      for (const size_t label : labels) Require(label < names.size());
    }));
    for (size_t i = 0; i < images.size(); ++i) {
      FSL_RETURN_IF_ERROR(files.Add(absl::StrCat(list.string(), ": image ", i),
                                    images[i], names[labels[i]], split));
    }
  }
  return std::move(files).Finish("the JSON lists in " + folder.string());
}

}  // namespace fsl
