// The value at which each field is left out of a run's id. It is fixed for ever
// and owes nothing to the field's default, so a default can be corrected: the
// runs that then get another value get another id, and all others keep theirs.
//
// A new field's unhashed value must stand for what fsl did without the field.

#ifndef FSL_CONFIG_UNHASHED_H_
#define FSL_CONFIG_UNHASHED_H_

#include <string_view>

#include "google/protobuf/descriptor.h"

namespace fsl {

// As SetFields writes it: zero, false, "" or an enum's first value, unless the
// field is listed in unhashed.cc.
std::string_view UnhashedValue(const google::protobuf::FieldDescriptor& field);

}  // namespace fsl

#endif  // FSL_CONFIG_UNHASHED_H_
