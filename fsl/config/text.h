// Configs and tables in Protobuf's text format.

#ifndef FSL_CONFIG_TEXT_H_
#define FSL_CONFIG_TEXT_H_

#include <filesystem>
#include <string>

#include "absl/status/status.h"
#include "google/protobuf/message.h"

namespace fsl {

// An error names `source` and the line and, for an unknown field or value, the
// known one that is most like it.
absl::Status ParseText(const std::string& text, const std::string& source,
                       google::protobuf::Message& message);

absl::Status ParseTextFile(const std::filesystem::path& path,
                           google::protobuf::Message& message);

std::string ToText(const google::protobuf::Message& message);
std::string ToOneLine(const google::protobuf::Message& message);

}  // namespace fsl

#endif  // FSL_CONFIG_TEXT_H_
