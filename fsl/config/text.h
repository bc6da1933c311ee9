// Configs and tables in Protobuf's text format, with two shorthands that make
// any method read like a built-in one: `kind: FEAT` needs no quotes, and the
// extension [fsl.FeatConfig.feat] is just `feat`.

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

// The same for one field, by a path such as "train.steps". A data set's or a
// file's name needs no quotes.
absl::Status ParseSetting(const std::string& field, std::string value,
                          const std::string& source,
                          google::protobuf::Message& message);

// What any version or any program stored. It skips unknown fields, but keeps an
// unknown method's settings in `foreign`. False if the text is malformed.
bool ParseStoredText(const std::string& text,
                     google::protobuf::Message& message);

// `utf8` leaves letters outside ASCII unescaped.
std::string ToText(const google::protobuf::Message& message, bool utf8 = false);
std::string ToOneLine(const google::protobuf::Message& message);

}  // namespace fsl

#endif  // FSL_CONFIG_TEXT_H_
