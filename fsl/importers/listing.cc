#include "fsl/importers/listing.h"

#include <glib.h>

namespace fsl {

ListedClass& Listing::Class(const std::string& name) {
  // Null for a name that is not UTF-8.
  g_autofree char* composed =
      g_utf8_normalize(name.c_str(), -1, G_NORMALIZE_NFC);
  return classes[composed != nullptr ? composed : name];
}

}  // namespace fsl
