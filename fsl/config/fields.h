// Operations on any config, driven by the annotations of options.proto.

#ifndef FSL_CONFIG_FIELDS_H_
#define FSL_CONFIG_FIELDS_H_

#include <map>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "google/protobuf/message.h"

namespace fsl {

// With the extensions that this program has, in the order of their numbers.
std::vector<const google::protobuf::FieldDescriptor*> FieldsOf(
    const google::protobuf::Descriptor& type);

// Sets in `to` each field that `from` sets. A list replaces the old list.
void Override(const google::protobuf::Message& from,
              google::protobuf::Message& to);

// Drops the fields that the chosen kinds give no meaning, and writes out the
// defaults of all others.
void Complete(google::protobuf::Message& config);

// Drops the fields that need a sibling which is 0.
void ClearInert(google::protobuf::Message& config);

// Refuses a number that is not finite or is out of its field's bounds.
absl::Status CheckBounds(const google::protobuf::Message& config);

// The fields that are set, from paths such as "train.steps" to values.
std::map<std::string, std::string> SetFields(
    const google::protobuf::Message& config);

// A form to hash, for a complete config. It leaves out the values of
// unhashed.h, so neither a new field nor a new default changes it.
std::string Canonical(const google::protobuf::Message& config);

// Reads a complete config that any version stored. A field that did not exist
// then gets the value that keeps its meaning, and see ParseStoredText.
void ParseStored(const std::string& text, google::protobuf::Message& config);

}  // namespace fsl

#endif  // FSL_CONFIG_FIELDS_H_
