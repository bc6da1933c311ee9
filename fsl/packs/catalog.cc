#include "fsl/packs/catalog.h"

#include <sys/stat.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <system_error>

#include "absl/base/no_destructor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "fsl/base/status.h"
#include "fsl/packs/demo.h"
#include "fsl/packs/fingerprint.h"
#include "fsl/packs/pack_reader.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

constexpr char kExtension[] = ".pack";
constexpr std::string_view kShifted = "demo_shifted_";
constexpr size_t kMaxNameBytes = 200;

// Letters of any script, digits, and "_-." after the first character.
bool IsValidName(std::string_view name) {
  const auto is_letter = [](unsigned char c) {
    return absl::ascii_isalnum(c) || !absl::ascii_isascii(c);
  };
  return !name.empty() && name.size() <= kMaxNameBytes && is_letter(name[0]) &&
         std::ranges::all_of(name, [&](char c) {
           return is_letter(c) || c == '_' || c == '-' || c == '.';
         });
}

bool IsBuiltIn(const std::string& name) {
  return name == kDemoDataset ||
         (name.starts_with(kShifted) && name != kShifted && IsValidName(name));
}

Pack BuiltIn(const std::string& name) {
  static std::mutex mutex;
  static absl::NoDestructor<std::map<std::string, Pack>> made;
  const std::scoped_lock lock(mutex);
  if (!made->contains(name)) {
    made->emplace(
        name,
        MakeDemoPack(name == kDemoDataset ? "" : name.substr(kShifted.size())));
  }
  return made->at(name);
}

// Changes whenever the file does.
std::string Stamp(const fs::path& path) {
  struct stat file = {};
  stat(path.c_str(), &file);
  return absl::StrJoin(std::tuple(file.st_dev, file.st_ino, file.st_size,
                                  file.st_ctim.tv_sec, file.st_ctim.tv_nsec),
                       " ");
}

bool HasItsFingerprint(const Pack& pack) {
  Fingerprinter content;
  for (int64_t i = 0; i < pack.images(); ++i) content.AddImage(pack.Pixels(i));
  return content.Finish(pack.info().classes) == pack.info().fingerprint;
}

absl::StatusOr<Pack> Imported(const fs::path& path, bool check) {
  static std::mutex mutex;
  static absl::NoDestructor<std::map<fs::path, std::pair<std::string, Pack>>>
      checked;
  const std::scoped_lock lock(mutex);
  const std::string stamp = Stamp(path);
  if (const auto known = checked->find(path); known != checked->end()) {
    if (known->second.first == stamp) return known->second.second;
    checked->erase(known);
  }
  FSL_ASSIGN_OR_RETURN(Pack pack, OpenPack(path));
  if (!check) return pack;
  if (!HasItsFingerprint(pack)) {
    return absl::DataLossError(
        path.string() +
        " is damaged: its pixels or classes have changed since the import. "
        "Copy it again, or import its images with --overwrite.");
  }
  checked->try_emplace(path, stamp, pack);
  return pack;
}

absl::StatusOr<Pack> Find(const fs::path& data_dir, const std::string& name,
                          bool check) {
  if (IsBuiltIn(name)) return BuiltIn(name);
  FSL_ASSIGN_OR_RETURN(const fs::path path, DatasetPath(data_dir, name));
  if (std::error_code error; !fs::exists(path, error) && !error) {
    return absl::NotFoundError(absl::StrCat(
        "There is no data set \"", name, "\" in ", data_dir.string(),
        " (available: ", absl::StrJoin(DatasetNames(data_dir), ", "),
        "). Import it with: tools/bazel run //tools:fsl -- data import PATH "
        "--name=",
        name));
  }
  return Imported(path, check);
}

}  // namespace

absl::StatusOr<Pack> OpenDataset(const fs::path& data_dir,
                                 const std::string& name) {
  return Find(data_dir, name, /*check=*/true);
}

absl::StatusOr<Pack> PeekDataset(const fs::path& data_dir,
                                 const std::string& name) {
  return Find(data_dir, name, /*check=*/false);
}

std::vector<std::string> DatasetNames(const fs::path& data_dir) {
  std::vector<std::string> names = {kDemoDataset};
  std::error_code error;
  for (fs::directory_iterator entry(data_dir, error), end; entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().stem();
    if (entry->path().extension() == kExtension &&
        DatasetPath(data_dir, name).ok()) {
      names.push_back(name);
    }
  }
  std::sort(names.begin() + 1, names.end());
  return names;
}

absl::StatusOr<fs::path> DatasetPath(const fs::path& data_dir,
                                     const std::string& name) {
  if (IsBuiltIn(name)) {
    return InputError(
        "\"", name,
        "\" is the name of a built-in data set. Choose another name.");
  }
  if (!IsValidName(name)) {
    return InputError("\"", name,
                      "\" cannot be a data set's name. Use letters, digits, "
                      "'_', '-' and '.', starting with a letter or digit, in "
                      "at most ",
                      kMaxNameBytes,
                      " bytes. A folder of images gets its name from "
                      "`fsl data import PATH --name=NAME`.");
  }
  return data_dir / (name + kExtension);
}

}  // namespace fsl
