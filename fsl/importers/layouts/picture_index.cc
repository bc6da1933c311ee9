#include "fsl/importers/layouts/picture_index.h"

#include <glib.h>

#include <algorithm>
#include <ranges>
#include <tuple>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "fsl/base/status.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

std::string Plain(const std::string& name) {
  return absl::AsciiStrToLower(Composed(name));
}

std::vector<std::string> PartsOf(const std::string& path) {
  return absl::StrSplit(Plain(path), absl::ByAnyChar("/\\"),
                        [](std::string_view part) {
                          return !part.empty() && part != "." && part != "..";
                        });
}

// A file's path within an address, which for Label Studio's local files is
// /data/local-files/?d=PATH.
std::string PathIn(std::string_view address) {
  const size_t query = address.find('?');
  if (query != std::string_view::npos) {
    address = address.substr(query).starts_with("?d=")
                  ? address.substr(query + 3)
                  : address.substr(0, query);
  }
  g_autofree char* path =
      g_uri_unescape_string(std::string(address).c_str(), nullptr);
  return path != nullptr ? path : "";
}

// Label Studio puts 8 hexadecimal digits and a hyphen before an upload's name.
bool IsUpload(std::string_view name) {
  return name.size() > 9 && name[8] == '-' &&
         std::ranges::all_of(name.substr(0, 8), absl::ascii_isxdigit);
}

// How many of the listed path's last folders are also the folder's.
int64_t SharedEnd(std::span<const std::string> parts, const Folder& folder) {
  const auto listed = std::views::reverse(parts);
  return std::ranges::mismatch(listed, std::views::reverse(folder.name), {}, {},
                               Plain)
             .in1 -
         listed.begin();
}

bool IsBelow(const fs::path& path, const fs::path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

// The best of `candidates`, unless two are.
template <typename Likeness, typename Value>
absl::StatusOr<Value> Best(
    std::vector<std::tuple<Likeness, std::string, Value>> candidates,
    const std::string& listed) {
  if (candidates.empty()) return Value();
  std::ranges::sort(candidates, std::greater());
  const auto& [likeness, path, value] = candidates[0];
  if (candidates.size() == 1 || std::get<0>(candidates[1]) != likeness)
    return value;
  return InputError(
      listed, " could be ", std::get<1>(candidates[1]), " or ", path,
      ". List more of its path, or name one folder with --pictures.");
}

}  // namespace

PictureIndex::PictureIndex(const Tree& tree) : tree_(tree) {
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

std::vector<std::string> PictureIndex::Parts(std::string_view file) const {
  std::vector<std::string> written = PartsOf(std::string(file));
  if (written.empty() || pictures_.contains(written.back())) return written;
  std::vector<std::string> parts = PartsOf(PathIn(file));
  if (parts.empty()) return written;
  if (!pictures_.contains(parts.back()) && IsUpload(parts.back()))
    parts = {parts.back().substr(9)};
  return pictures_.contains(parts.back()) ? parts : written;
}

bool PictureIndex::Has(std::string_view file) const {
  const std::vector<std::string> parts = Parts(file);
  return !parts.empty() &&
         (pictures_.contains(parts.back()) || !ByRank(parts.back()).empty());
}

bool PictureIndex::Has(std::string_view folder, std::string_view file) const {
  const std::vector<std::string> parts = Parts(file);
  return !parts.empty() &&
         pictures_.contains(Plain(std::string(folder)) + "/" + parts.back());
}

absl::StatusOr<std::string> PictureIndex::Locate(const std::string& file,
                                                 const Hints& hints) const {
  const std::vector<std::string> parts = Parts(file);
  if (parts.empty()) return "";
  const auto way = std::span(parts).first(parts.size() - 1);
  // A row must not get another class's or split's file because its own is gone.
  std::string key = parts.back();
  if (way.empty()) {
    const std::string own = Plain(hints.folder.filename());
    const auto found = folders_.find(own);
    if (hints.folder != tree_.root && found != folders_.end() &&
        (found->second->path == hints.folder || Has(own, file)))
      key = own + "/" + key;
  } else if (folders_.contains(way.back()) ||
             (way.back() == Plain(hints.label) && tree_.folders.size() > 1)) {
    key = way.back() + "/" + key;
  }
  std::vector<std::tuple<std::tuple<int64_t, bool, bool, bool>, std::string,
                         std::string>>
      candidates;
  for (auto [each, end] = pictures_.equal_range(key); each != end; ++each) {
    const auto& [folder, name] = each->second;
    const fs::path path = folder->path / *name;
    candidates.emplace_back(
        std::tuple(SharedEnd(way, *folder), IsBelow(path, hints.folder),
                   hints.split && SplitOfFolders(folder->name) == hints.split,
                   file.ends_with(*name)),
        path, path);
  }
  if (!candidates.empty()) return Best(std::move(candidates), file);
  if (std::error_code error;
      fs::path(file).is_absolute() && fs::is_regular_file(file, error))
    return file;
  return ByRank(parts.back());
}

absl::StatusOr<const Folder*> PictureIndex::LocateFolder(
    const std::string& path) const {
  const std::vector<std::string> parts = PartsOf(path);
  std::vector<std::tuple<int64_t, std::string, const Folder*>> candidates;
  for (auto [each, end] =
           folders_.equal_range(parts.empty() ? "" : parts.back());
       each != end; ++each) {
    candidates.emplace_back(SharedEnd(parts, *each->second), each->second->path,
                            each->second);
  }
  return Best(std::move(candidates), path);
}

// Ravi and Larochelle's n0153282900000005.jpg is the fifth of ImageNet's files
// n01532829_N.JPEG, in the order of N.
std::string PictureIndex::ByRank(const std::string& name) const {
  if (name.size() != 21 || name[0] != 'n' || !name.ends_with(".jpg") ||
      !std::ranges::all_of(name.substr(1, 16), absl::ascii_isdigit))
    return "";
  const std::string id = name.substr(0, 9);
  // The fullest, should ImageNet's validation images lie beside the others.
  const Folder* folder = nullptr;
  for (auto [each, end] = folders_.equal_range(id); each != end; ++each) {
    if (folder == nullptr ||
        each->second->pictures.size() > folder->pictures.size())
      folder = each->second;
  }
  if (folder == nullptr) return "";
  const auto [entry, fresh] = ranked_.try_emplace(folder);
  std::vector<std::string>& files = entry->second;
  if (fresh) {
    std::ranges::copy_if(
        folder->pictures, std::back_inserter(files),
        [&](const std::string& file) { return file.starts_with(id + "_"); });
    std::ranges::stable_sort(files, {}, &std::string::size);
  }
  const size_t rank = std::stoul(name.substr(9, 8));
  return rank < 1 || rank > files.size()
             ? ""
             : (folder->path / files[rank - 1]).string();
}

}  // namespace fsl
