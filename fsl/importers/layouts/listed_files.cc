#include "fsl/importers/layouts/listed_files.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "fsl/base/status.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxNamedFiles = 1000;

// A folder such as train/, unless that is the class.
std::optional<Split> SplitOfPicture(const fs::path& picture,
                                    const fs::path& root,
                                    const std::string& label) {
  for (const fs::path& name : picture.parent_path().lexically_relative(root)) {
    if (name == ".." || name == label) break;
    if (const auto split = SplitNamed(name.native())) return split;
  }
  return std::nullopt;
}

}  // namespace

absl::Status ListedFiles::Add(const std::string& place, const std::string& file,
                              const PictureIndex::Hints& row) {
  const absl::StatusOr<std::string> path = index_.Locate(file, row);
  FSL_RETURN_IF_ERROR(Within(place, path.status()));
  ++rows_;
  if (path->empty()) {
    missing_.push_back(place + ": " + file);
    return absl::OkStatus();
  }
  ListedClass& listed = listing_.Class(row.label);
  const auto [first, is_new] = seen_.try_emplace(*path, place, &listed);
  if (first->second.second != &listed) {
    return InputError(place, ": ", file, " is already listed at ",
                      first->second.first,
                      ", with another label. A picture needs one class, so "
                      "delete one of the rows.");
  }
  if (is_new) listed.items.push_back({*path});
  if (const std::optional<Split> split =
          row.split ? row.split
                    : SplitOfPicture(*path, index_.tree().root, row.label))
    listed.splits.insert(*split);
  return absl::OkStatus();
}

absl::StatusOr<Listing> ListedFiles::Finish(const std::string& form) && {
  if (const size_t count = missing_.size(); count > 0) {
    missing_.resize(std::min(count, count == rows_ ? 3 : kMaxNamedFiles));
    return InputError(
        absl::StrJoin(missing_, "\n"), "\n", index_.tree().root.string(),
        " lacks ", count, " of the ", rows_,
        " listed files. Name their folder with --pictures, restore "
        "them or delete their rows.");
  }
  listing_.notes.push_back("Read " + form + ".");
  return std::move(listing_);
}

}  // namespace fsl
