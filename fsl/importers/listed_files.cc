#include "fsl/importers/listed_files.h"

#include <algorithm>
#include <regex>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "fsl/base/status.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxNamedFiles = 1000;

std::string Plain(const std::string& name) {
  return absl::AsciiStrToLower(Composed(name));
}

}  // namespace

ListedFiles::ListedFiles(const Tree& tree) : tree_(tree) {
  for (const Folder& folder : tree.folders) {
    const std::string own = Plain(folder.path.filename());
    folders_.emplace(own, &folder);
    for (const std::string& picture : folder.pictures) {
      const std::string name = Plain(picture);
      for (const std::string& key : {name, own + "/" + name}) {
        pictures_.emplace(key, Picture{&folder, &picture});
        if (const size_t dot = name.rfind('.'); dot != std::string::npos)
          pictures_.emplace(key.substr(0, key.size() - name.size() + dot),
                            Picture{&folder, &picture});
      }
    }
  }
}

absl::Status ListedFiles::Add(const std::string& place, const std::string& file,
                              const std::string& label,
                              std::optional<Split> split) {
  const absl::StatusOr<std::string> path = Locate(file, label);
  FSL_RETURN_IF_ERROR(Within(place, path.status()));
  ++rows_;
  if (path->empty()) {
    missing_.push_back(place + ": " + file);
    return absl::OkStatus();
  }
  if (const auto [first, is_new] = places_.emplace(*path, place); !is_new) {
    return InputError(place, ": ", file, " is already listed at ",
                      first->second, ". Delete one of the rows.");
  }
  ListedClass& listed = listing_.Class(label);
  listed.items.push_back({*path});
  if (split) listed.splits.insert(*split);
  return absl::OkStatus();
}

absl::StatusOr<Listing> ListedFiles::Finish(const std::string& form) && {
  if (const size_t count = missing_.size(); count > 0) {
    missing_.resize(std::min(count, count == rows_ ? 3 : kMaxNamedFiles));
    return InputError(
        absl::StrJoin(missing_, "\n"), "\n", tree_.root.string(), " lacks ",
        count, " of the ", rows_,
        " listed files. Name their folder with --pictures, restore "
        "them or delete their rows.");
  }
  listing_.notes.push_back("Read " + form + ".");
  if (const int64_t unlisted = tree_.Pictures() - listing_.Images();
      unlisted > 0)
    listing_.notes.push_back(absl::StrCat(
        "Pictures that are not listed, and so are left out: ", unlisted, "."));
  return std::move(listing_);
}

absl::StatusOr<std::string> ListedFiles::Locate(const std::string& file,
                                                const std::string& label) {
  const std::vector<std::string> parts = absl::StrSplit(
      Plain(file), absl::ByAnyChar("/\\"), [](std::string_view part) {
        return !part.empty() && part != "." && part != "..";
      });
  if (parts.empty()) return "";
  // A row must not get another class's file because its own folder is gone.
  const bool needs_its_folder =
      parts.size() > 1 &&
      (folders_.contains(parts.end()[-2]) ||
       (parts.end()[-2] == Plain(label) && tree_.folders.size() > 1));
  const auto [begin, end] = pictures_.equal_range(
      needs_its_folder ? parts.end()[-2] + "/" + parts.back() : parts.back());
  // The one whose path ends most like the listed one, then the exact name.
  std::pair<int64_t, bool> best(-1, false);
  std::vector<std::string> found;
  for (auto candidate = begin; candidate != end; ++candidate) {
    const auto& [folder, name] = candidate->second;
    const auto differs =
        std::mismatch(parts.rbegin() + 1, parts.rend(), folder->name.rbegin(),
                      folder->name.rend(),
                      [](const std::string& part, const std::string& own) {
                        return part == Plain(own);
                      });
    const std::pair<int64_t, bool> likeness(differs.first - parts.rbegin(),
                                            file.ends_with(*name));
    if (likeness > best) found.clear();
    best = std::max(best, likeness);
    if (likeness == best) found.push_back(folder->path / *name);
  }
  if (found.size() > 1) {
    std::ranges::sort(found);
    return InputError(
        file, " could be ", found[0], " or ", found[1],
        ". List more of its path, or name one folder with --pictures.");
  }
  if (!found.empty()) return found[0];
  std::error_code error;
  if (fs::path(file).is_absolute() && fs::is_regular_file(file, error))
    return file;
  return ByRank(parts.back());
}

// Ravi and Larochelle's n0153282900000005.jpg is the fifth of ImageNet's files
// n01532829_N.JPEG, in the order of N.
std::string ListedFiles::ByRank(const std::string& name) {
  static const std::regex kForm(R"((n\d{8})(\d{8})\.jpg)");
  std::smatch match;
  if (name.size() > 21 || !std::regex_match(name, match, kForm) ||
      !folders_.contains(match[1]))
    return "";
  const Folder& folder = *folders_.at(match[1]);
  const auto [entry, fresh] = ranked_.try_emplace(&folder);
  std::vector<std::string>& files = entry->second;
  if (fresh) {
    std::ranges::copy_if(folder.pictures, std::back_inserter(files),
                         [&](const std::string& file) {
                           return file.starts_with(match.str(1) + "_");
                         });
    std::ranges::stable_sort(files, {}, &std::string::size);
  }
  const size_t rank = std::stoul(match[2]);
  return rank < 1 || rank > files.size()
             ? ""
             : (folder.path / files[rank - 1]).string();
}

}  // namespace fsl
