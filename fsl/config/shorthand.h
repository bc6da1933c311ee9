#ifndef FSL_CONFIG_SHORTHAND_H_
#define FSL_CONFIG_SHORTHAND_H_

#include <string>
#include <string_view>

#include "google/protobuf/descriptor.h"
#include "google/protobuf/io/tokenizer.h"

namespace fsl {

// Rewrites text.h's shorthands as Protobuf wants them, line for line.
std::string ExpandShorthand(std::string_view text,
                            const google::protobuf::Descriptor& root,
                            google::protobuf::io::ErrorCollector& errors,
                            bool keeps_foreign = false);

}  // namespace fsl

#endif  // FSL_CONFIG_SHORTHAND_H_
