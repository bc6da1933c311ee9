// A source may have tables, folders of pictures or both. Its folders may be
// classes, or just batches.

#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "fsl/base/status.h"
#include "fsl/importers/class_split.h"
#include "fsl/importers/copies.h"
#include "fsl/importers/csv_lists.h"
#include "fsl/importers/forms.h"
#include "fsl/importers/table_search.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

constexpr char kWayOut[] =
    " If the folders are the classes, add --ignore_tables.";

absl::Status WithAdvice(const absl::Status& status, std::string_view advice) {
  if (status.ok()) return status;
  return {status.code(), absl::StrCat(status.message(), advice)};
}

bool ShareAClass(const Listing& a, const Listing& b) {
  return std::ranges::any_of(
      std::views::keys(a.classes),
      [&](const auto& name) { return b.classes.contains(name); });
}

bool ShareAPicture(const Listing& a, const Listing& b) {
  std::unordered_set<std::string_view> files;
  for (const Listing* listing : {&a, &b}) {
    for (const auto& [name, listed] : listing->classes) {
      for (const Item& item : listed.items) {
        if (!files.insert(item.file).second) return true;
      }
    }
  }
  return false;
}

// Class folders in train/, and a table for the loose pictures in test/.
Listing Joined(Listing folders, const Listing& tables) {
  for (auto& [name, listed] : folders.classes) {
    if (listed.splits.empty()) listed.splits = {Split::kTrain};
  }
  for (const auto& [name, listed] : tables.classes) {
    ListedClass& both = folders.classes[name];
    std::ranges::copy(listed.items, std::back_inserter(both.items));
    both.splits.insert(listed.splits.begin(), listed.splits.end());
  }
  folders.is_of_folders = false;
  folders.notes = tables.notes;
  folders.notes.emplace_back("Read the class folders too.");
  return folders;
}

absl::StatusOr<Listing> WithSplit(Listing folders, const Tree& tree,
                                  const ReadOptions& options) {
  const auto has_split = [](const ListedClass& c) { return !c.splits.empty(); };
  if (options.wants_split && !options.ignore_tables &&
      folders.benchmark.empty() &&
      std::ranges::none_of(std::views::values(folders.classes), has_split))
    FSL_RETURN_IF_ERROR(TakeStatedSplit(tree.documents, folders));
  return folders;
}

// Such as boxes in XML, which is not read.
std::string UnreadFiles(const Tree& tree) {
  if (tree.documents.empty()) return "";
  return " These other files give no labels that can be read: " +
         SomeOf({tree.documents.begin(), tree.documents.end()}) + ".";
}

}  // namespace

absl::StatusOr<Listing> ReadTablesOrFolders(const Tree& tree,
                                            const PictureIndex& pictures,
                                            const ReadOptions& options) {
  absl::StatusOr<Listing> folders = ReadFolders(tree);
  if (options.ignore_tables) {
    FSL_RETURN_IF_ERROR(folders.status());
    return WithSplit(*std::move(folders), tree, options);
  }
  const bool has_classes = folders.ok() && options.pictures.empty();
  const std::string_view advice = has_classes ? kWayOut : "";
  const auto tables =
      FindTables(tree, pictures, has_classes ? &*folders : nullptr);
  FSL_RETURN_IF_ERROR(WithAdvice(tables.status(), advice));
  absl::StatusOr<Listing> listed =
      tables->empty()
          ? Listing()
          : ReadTables(*tables, tree.root, pictures, options.columns);
  FSL_RETURN_IF_ERROR(WithAdvice(listed.status(), advice));

  if (listed->classes.empty()) {
    if (!options.pictures.empty() || !options.columns.file.empty() ||
        !options.columns.label.empty()) {
      return InputError(
          "--pictures, --file_column and --label_column are for "
          "a table of labels, and ",
          tree.root.string(), " has none. Name the table, or leave them out.");
    }
    FSL_RETURN_IF_ERROR(WithAdvice(folders.status(), UnreadFiles(tree)));
    std::ranges::copy(listed->notes, std::back_inserter(folders->notes));
    return WithSplit(*std::move(folders), tree, options);
  }
  if (!has_classes) return listed;
  const bool same_classes = ShareAClass(*listed, *folders);
  if (same_classes && !ShareAPicture(*listed, *folders))
    return Joined(*std::move(folders), *listed);
  if (2 * listed->Images() > folders->Images() ||
      std::ranges::any_of(*tables, HasUsualName))
    return listed;
  if (same_classes) return WithSplit(*std::move(folders), tree, options);
  return InputError(tables->front().string(), " labels ", listed->Images(),
                    " of the ", folders->Images(),
                    " pictures, and otherwise than their folders. Name it to "
                    "import just those.",
                    kWayOut);
}

}  // namespace fsl
