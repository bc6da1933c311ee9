// The JSON files of "A Closer Look at Few-shot Classification" and of EasyFSL.

#include "absl/strings/match.h"
#include "fsl/base/csv.h"
#include "fsl/base/status.h"
#include "fsl/formats/bytes.h"
#include "fsl/importers/layouts/forms.h"
#include "fsl/importers/layouts/listed_files.h"
#include "nlohmann/json.hpp"

namespace fsl {

absl::StatusOr<Listing> ReadJsonLists(const Tree& lists,
                                      const PictureIndex& pictures) {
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
                                    images[i], {names[labels[i]], {}, split}));
    }
  }
  return std::move(files).Finish("the JSON lists in " + folder.string());
}

std::vector<std::filesystem::path> FindClassLists(const Tree& tree) {
  std::vector<std::filesystem::path> lists;
  for (const std::filesystem::path& file : tree.documents) {
    if (LowerName(file).ends_with(".json") &&
        SplitWithin(file.stem().native()) &&
        absl::StrContains(Mapping::OfFile(file).value_or(Mapping()).bytes(),
                          "\"class_roots\""))
      lists.push_back(file);
  }
  return lists;
}

absl::StatusOr<Listing> ReadClassLists(
    const std::vector<std::filesystem::path>& lists,
    const PictureIndex& pictures) {
  ListedFiles files(pictures);
  for (const std::filesystem::path& list : lists) {
    if (list.parent_path() != lists[0].parent_path()) {
      return InputError(lists[0].string(), " and ", list.string(),
                        " belong to two splits of the classes. Import the "
                        "folder of one, and name the images' with --pictures.");
    }
    FSL_ASSIGN_OR_RETURN(const std::string text, ReadText(list));
    std::vector<std::string> names, roots;
    try {
      const auto json = nlohmann::json::parse(text);
      json.at("class_names").get_to(names);
      json.at("class_roots").get_to(roots);
    } catch (const nlohmann::json::exception&) {
      names.clear();
    }
    if (names.empty() || names.size() != roots.size()) {
      return InputError(list.string(),
                        " is no JSON with as many class_names as class_roots. "
                        "Correct it.");
    }
    for (size_t i = 0; i < names.size(); ++i) {
      const absl::StatusOr<const Folder*> folder =
          pictures.LocateFolder(roots[i]);
      FSL_RETURN_IF_ERROR(Within(list.string(), folder.status()));
      if (*folder == nullptr) {
        return InputError(list.string(), ": ", pictures.tree().root.string(),
                          " has no pictures in a folder like ", roots[i],
                          ". Name the folder above it with --pictures.");
      }
      for (const std::string& picture : (*folder)->pictures) {
        FSL_RETURN_IF_ERROR(files.Add(
            list, (*folder)->path / picture,
            {names[i], (*folder)->path, SplitWithin(list.stem().native())}));
      }
    }
  }
  return std::move(files).Finish("EasyFSL's lists of classes in " +
                                 lists[0].parent_path().string());
}

}  // namespace fsl
