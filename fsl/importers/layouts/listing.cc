#include "fsl/importers/layouts/listing.h"

#include <glib.h>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"

namespace fsl {

std::string Composed(const std::string& name) {
  // Null for a name that is not UTF-8.
  g_autofree char* composed =
      g_utf8_normalize(name.c_str(), -1, G_NORMALIZE_NFC);
  return composed != nullptr ? composed : name;
}

std::string CleanLabel(std::string_view label) {
  return std::string(absl::StripAsciiWhitespace(
      absl::StrReplaceAll(label, {{"\u00a0", " "}})));
}

std::string ValidText(const std::string& name) {
  g_autofree char* valid = g_utf8_make_valid(name.c_str(), -1);
  return valid;
}

std::string Item::NameIn(const std::filesystem::path& root) const {
  return ValidText(
      std::string(absl::StripPrefix(Name(), (root / "").native())));
}

std::string Item::Name() const {
  return index < 0 ? file : absl::StrCat(file, "[", index, "]");
}

int64_t Listing::Images() const {
  int64_t images = 0;
  for (const auto& [name, listed] : classes) images += std::ssize(listed.items);
  return images;
}

std::optional<Split> SplitNamed(std::string_view word) {
  const std::string name = absl::AsciiStrToLower(word);
  if (name == "train" || name == "training") return Split::kTrain;
  if (name == "val" || name == "valid" || name == "validation")
    return Split::kVal;
  if (name == "test" || name == "testing") return Split::kTest;
  return std::nullopt;
}

std::optional<Split> SplitWithin(std::string_view name) {
  std::set<Split> found;
  for (size_t begin = 0, end = 1; begin < name.size(); ++end) {
    if (end < name.size() && absl::ascii_isalpha(name[end - 1]) &&
        absl::ascii_isalpha(name[end]) &&
        !(absl::ascii_islower(name[end - 1]) && absl::ascii_isupper(name[end])))
      continue;
    const std::string_view word = name.substr(begin, end - begin);
    if (const auto split = SplitNamed(absl::StripSuffix(word, "set")))
      found.insert(*split);
    begin = end;
  }
  return found.size() == 1 ? std::optional(*found.begin()) : std::nullopt;
}

std::optional<Split> SplitOfFolders(std::span<const std::string> names) {
  for (const std::string& name : names) {
    if (const std::optional<Split> split = SplitWithin(name)) return split;
  }
  return std::nullopt;
}

Split SplitByFours(size_t place) {
  return place % 2 == 0   ? Split::kTrain
         : place % 4 == 1 ? Split::kVal
                          : Split::kTest;
}

}  // namespace fsl
