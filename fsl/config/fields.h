// Operations on any config, driven by the annotations of options.proto.

#ifndef FSL_CONFIG_FIELDS_H_
#define FSL_CONFIG_FIELDS_H_

#include <map>
#include <string>

#include "absl/status/status.h"
#include "google/protobuf/message.h"

namespace fsl {

// Sets in `to` each field that `from` sets. A list replaces the old list.
void Override(const google::protobuf::Message& from,
              google::protobuf::Message& to);

// Drops the fields that the chosen kinds give no meaning, and writes out the
// defaults of all others.
void Complete(google::protobuf::Message& config);

// Refuses a number that is not finite or is out of its field's bounds.
absl::Status CheckBounds(const google::protobuf::Message& config);

// The fields that are set, from paths such as "train.steps" to values.
std::map<std::string, std::string> SetFields(
    const google::protobuf::Message& config);

// A form to hash. It leaves out what is at its default, so adding a field to
// the schema does not change it.
std::string Canonical(const google::protobuf::Message& config);

}  // namespace fsl

#endif  // FSL_CONFIG_FIELDS_H_
