// Data sets in pickles and NumPy arrays.

#include <algorithm>
#include <functional>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "fsl/base/files.h"
#include "fsl/base/status.h"
#include "fsl/formats/archive.h"
#include "fsl/formats/numpy.h"
#include "fsl/formats/python_text.h"
#include "fsl/importers/benchmarks/benchmarks.h"
#include "fsl/importers/layouts/forms.h"
#include "fsl/importers/layouts/pickle_names.h"
#include "fsl/importers/pictures/decode.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

using Names = std::map<int64_t, std::string>;

// [N, H, W, 3], or CIFAR's [N, 3 * 32 * 32].
std::vector<Item> Images(const fs::path& file, const NumpyArray& array,
                         Item::Form form) {
  const std::vector<int64_t>& shape = array.shape;
  const bool planar = shape.size() == 2 && shape[1] == 3072;
  if (array.type != "u1" || array.data.empty() ||
      (!planar && (shape.size() != 4 || shape[3] != 3 ||
                   shape[1] * shape[2] > kMaxPixels)))
    throw FormatError(
        "has no array of bytes of the shape [images, height, width, 3]");
  std::vector<Item> items;
  items.reserve(shape[0]);
  Reader in{array.data};
  for (int64_t i = 0; i < shape[0]; ++i) {
    items.push_back({.file = file,
                     .index = i,
                     .form = planar ? Item::Form::kPlanar : form,
                     .bytes = in.Take(array.data.size() / shape[0]),
                     .width = planar ? 32 : static_cast<int>(shape[2]),
                     .height = planar ? 32 : static_cast<int>(shape[1])});
  }
  return items;
}

Names Numbered(const PyValue& list) {
  Names names;
  for (const PyValue* name : list.items)
    names.emplace(names.size(), TextOf(*name));
  return names;
}

class PickleReader {
 public:
  PickleReader(const Tree& tree, const ReadOptions& options)
      : tree_(tree), options_(options) {}

  absl::Status AddCifar(const fs::path& folder) {
    Names names;
    FSL_RETURN_IF_ERROR(With(folder / "meta", [&](const PyValue& meta) {
      names = Numbered(meta.At("fine_label_names"));
    }));
    for (const fs::path& file : {folder / "train", folder / "test"}) {
      FSL_RETURN_IF_ERROR(With(file, [&](const PyValue& part) {
        Add(Images(file, ArrayOf(part.At("data")), Form(false)),
            IntegersOf(part.At("fine_labels")), names, std::nullopt);
      }));
    }
    listing.notes.push_back("Pooled CIFAR-100's training and test images, in " +
                            folder.string() + ".");
    return absl::OkStatus();
  }

  absl::Status AddSplit(const fs::path& file, Split split) {
    listing.benchmark = Family(file);
    std::vector<Item> images;
    if (LowerName(file).ends_with("_labels.pkl")) {
      FSL_ASSIGN_OR_RETURN(images, TieredImages(file));
    }
    listing.notes.push_back("Read " + file.string() + ".");
    return With(file, [&](const PyValue& root) {
      if (const PyValue* rows = root.Find("class_dict")) {
        images = Images(file, ArrayOf(root.At("image_data")), Form(false));
        std::vector<int64_t> labels(images.size(), -1);
        Names names;
        for (size_t i = 0; i < rows->items.size(); i += 2) {
          names[i] = TextOf((*rows)[i]);
          for (const uint64_t row : IntegersOf((*rows)[i + 1])) {
            Require(row < labels.size() && labels[row] == -1);
            labels[row] = i;
          }
        }
        for (const int64_t label : labels) Require(label >= 0);
        return Add(images, labels, names, split);
      }
      if (images.empty())
        images = Images(file, ArrayOf(root.At("data")), Form(false));
      const PyValue* specific = root.Find("label_specific");
      Add(images,
          IntegersOf(specific != nullptr ? *specific : root.At("labels")),
          NamesIn(root), split);
    });
  }

  Listing listing;

 private:
  Item::Form Form(bool usually_bgr) const {
    return options_.bgr.value_or(usually_bgr) ? Item::Form::kBgr
                                              : Item::Form::kRgb;
  }

  absl::Status With(const fs::path& file,
                    const std::function<void(const PyValue&)>& use) {
    FSL_ASSIGN_OR_RETURN(const Mapping bytes, MapDownload(file));
    FSL_ASSIGN_OR_RETURN(const Mapping room,
                         Mapping::Room(bytes.bytes().size(), options_.scratch));
    listing.mappings.insert(listing.mappings.end(), {bytes, room});
    return Parse(file, [&] { use(Pickle(bytes.bytes(), room.room()).root()); });
  }

  // From SPLIT_images_png.pkl, or else from SPLIT_images.npz.
  absl::StatusOr<std::vector<Item>> TieredImages(const fs::path& labels) {
    const std::string stem =
        labels.string().substr(0, labels.string().rfind('_'));
    std::vector<Item> items;
    if (const fs::path file = stem + "_images_png.pkl"; fs::exists(file)) {
      if (options_.bgr)
        return InputError("--channels is for arrays, and ", file.string(),
                          " has PNG files. Leave it out.");
      FSL_RETURN_IF_ERROR(With(file, [&](const PyValue& list) {
        for (const PyValue* png : list.items) {
          items.push_back(
              {.file = file,
               .index = std::ssize(items),
               .form = Item::Form::kEncoded,
               .bytes = IsArray(*png) ? ArrayOf(*png).data : png->bytes});
        }
        Require(!items.empty());
      }));
      return items;
    }
    const fs::path file = stem + "_images.npz",
                   folder = options_.scratch / file.filename();
    FSL_RETURN_IF_ERROR(Unpack(file, folder));
    if (!fs::exists(folder / "images.npy"))
      return InputError(file.string(),
                        " has no array \"images\". Save it with that key.");
    FSL_ASSIGN_OR_RETURN(const Mapping array,
                         Mapping::OfFile(folder / "images.npy"));
    listing.mappings.push_back(array);
    FSL_RETURN_IF_ERROR(Parse(file, [&] {
      items = Images(file, ReadNpy(array.bytes()), Form(true));
    }));
    if (!options_.bgr)
      listing.notes.push_back("Took " + file.string() +
                              " for BGR; --channels=rgb says otherwise.");
    return items;
  }

  Names NamesIn(const PyValue& root) const {
    Names names;
    if (const PyValue* labels = root.Find("catname2label")) {
      for (size_t i = 0; i < labels->items.size(); i += 2) {
        for (const int64_t label : IntegersOf((*labels)[i + 1]))
          names[label] = TextOf((*labels)[i]);
      }
    }
    if (const PyValue* words = root.Find("label_specific_str"))
      names = Numbered(*words);
    // tieredImageNet has words, and two lists that give their WordNet ids.
    const std::vector<std::string> words = Lines("class_names.txt"),
                                   ids = Lines("synsets.txt");
    std::map<std::string, std::string> id_of;
    for (size_t i = 0; i < ids.size() && words.size() == ids.size(); ++i) {
      // Two of ImageNet's classes are called crane.
      if (!id_of.contains(words[i]) ||
          FindBenchmark("tiered_imagenet")->splits.contains(ids[i]))
        id_of[words[i]] = ids[i];
    }
    for (auto& [label, name] : names) {
      if (id_of.contains(name)) name = id_of[name];
    }
    return names;
  }

  std::vector<std::string> Lines(std::string_view name) const {
    // Some copies put "tiered-imagenet-" before every name.
    const auto file = std::ranges::find_if(
        tree_.documents,
        [&](const fs::path& path) { return LowerName(path).ends_with(name); });
    if (file == tree_.documents.end()) return {};
    return absl::StrSplit(ReadFile(*file, 1 << 20).value_or(""),
                          absl::ByAnyChar("\r\n"), absl::SkipEmpty());
  }

  void Add(const std::vector<Item>& images, const std::vector<int64_t>& labels,
           const Names& names, std::optional<Split> split) {
    if (images.size() != labels.size())
      throw FormatError(absl::StrCat("has ", labels.size(), " labels for ",
                                     images.size(), " images"));
    std::map<int64_t, ListedClass*> classes;
    for (size_t i = 0; i < images.size(); ++i) {
      ListedClass*& listed = classes[labels[i]];
      if (listed == nullptr) {
        const auto name = names.find(labels[i]);
        const std::string number =
            absl::StrCat(listing.benchmark, " ", split ? SplitName(*split) : "",
                         " ", labels[i]);
        // Two classes may have the same words for a name.
        const bool named = name != names.end() &&
                           (!split || !listing.classes.contains(name->second));
        listed = &listing.Class(
            named ? name->second
                  : std::string(absl::StripAsciiWhitespace(number)));
        if (split) listed->splits.insert(*split);
      }
      listed->items.push_back(images[i]);
    }
  }

  const Tree& tree_;
  const ReadOptions& options_;
};

}  // namespace

absl::StatusOr<Listing> ReadPickles(const Tree& tree,
                                    const ReadOptions& options) {
  PickleReader reader(tree, options);
  if (const auto folder = CifarFolder(tree)) {
    FSL_RETURN_IF_ERROR(reader.AddCifar(*folder));
    return std::move(reader.listing);
  }
  std::map<Split, fs::path> files;
  for (const fs::path& file : tree.documents) {
    const std::optional<Split> split = SplitOfFile(file);
    if (!split || files.emplace(*split, file).second) continue;
    return InputError(files[*split].string(), " and ", file.string(),
                      " both hold the ", SplitName(*split),
                      " split. Name a folder that has only one.");
  }
  for (const auto& [split, file] : files)
    FSL_RETURN_IF_ERROR(reader.AddSplit(file, split));
  return std::move(reader.listing);
}

}  // namespace fsl
