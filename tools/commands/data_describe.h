#ifndef TOOLS_COMMANDS_DATA_DESCRIBE_H_
#define TOOLS_COMMANDS_DATA_DESCRIBE_H_

#include <string>

#include "absl/status/status.h"
#include "fsl/packs/pack.h"

namespace fsl {

// A summary for people, in lines that each end in a newline.
std::string DescribePack(const std::string& name, const Pack& pack);

// These two follow --contact_sheet.
absl::Status CheckContactSheetFlag();
absl::Status WriteContactSheetIfAsked(const Pack& pack);

}  // namespace fsl

#endif  // TOOLS_COMMANDS_DATA_DESCRIBE_H_
