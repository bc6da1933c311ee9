#ifndef TOOLS_COMMANDS_DATA_DESCRIBE_H_
#define TOOLS_COMMANDS_DATA_DESCRIBE_H_

#include <string>

#include "fsl/packs/pack.h"

namespace fsl {

// A summary for people, in lines that each end in a newline.
std::string DescribePack(const std::string& name, const Pack& pack);

}  // namespace fsl

#endif  // TOOLS_COMMANDS_DATA_DESCRIBE_H_
