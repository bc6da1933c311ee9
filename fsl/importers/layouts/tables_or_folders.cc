// A source may have tables, folders of pictures or both. Its folders may be
// classes, or just batches.

#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "fsl/base/status.h"
#include "fsl/importers/benchmarks/class_split.h"
#include "fsl/importers/copies.h"
#include "fsl/importers/layouts/forms.h"
#include "fsl/importers/layouts/table_search.h"
#include "fsl/importers/layouts/tables.h"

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

// A rival may be passed over only if it adds nothing.
absl::StatusOr<Listing> ReadChosen(FoundTables tables, const Tree& tree,
                                   const PictureIndex& pictures,
                                   const LabelColumns& columns) {
  if (tables.chosen.empty()) return Listing();
  FSL_ASSIGN_OR_RETURN(Listing listing,
                       ReadTables(tables.chosen, tree.root, pictures, columns));
  if (tables.rivals.empty()) return listing;
  const std::string rivals =
      SomeOf({tables.rivals.begin(), tables.rivals.end()});
  std::ranges::copy(tables.rivals, std::back_inserter(tables.chosen));
  if (auto all = ReadTables(tables.chosen, tree.root, pictures, columns);
      all.ok() && all->Images() > listing.Images()) {
    if (listing.classes.empty()) return all;
    return InputError(rivals, " labels other pictures than ",
                      tables.chosen[0].string(),
                      " does. Join the tables, or name the one to import.");
  }
  listing.notes.push_back("Passed over " + rivals + ".");
  return listing;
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
      ReadChosen(*tables, tree, pictures,
                 {options.columns.file, options.columns.label, !has_classes});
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
  if (!ShareAPicture(*listed, *folders)) {
    if (same_classes) return Joined(*std::move(folders), *listed);
    return InputError(tables->chosen[0].string(),
                      " has other classes and other pictures than the class "
                      "folders. Give both the same "
                      "names, or name the table to import just its pictures.",
                      kWayOut);
  }
  if (2 * listed->Images() > folders->Images() ||
      std::ranges::any_of(tables->chosen, HasUsualName))
    return listed;
  if (same_classes) return WithSplit(*std::move(folders), tree, options);
  return InputError(tables->chosen[0].string(), " labels ", listed->Images(),
                    " of the ", folders->Images(),
                    " pictures, and otherwise than their folders. Name it to "
                    "import just those.",
                    kWayOut);
}

}  // namespace fsl
