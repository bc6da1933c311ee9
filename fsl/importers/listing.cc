#include "fsl/importers/listing.h"

#include <glib.h>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace fsl {

std::string Composed(const std::string& name) {
  // Null for a name that is not UTF-8.
  g_autofree char* composed =
      g_utf8_normalize(name.c_str(), -1, G_NORMALIZE_NFC);
  return composed != nullptr ? composed : name;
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

Split SplitByFours(size_t place) {
  return place % 2 == 0   ? Split::kTrain
         : place % 4 == 1 ? Split::kVal
                          : Split::kTest;
}

}  // namespace fsl
