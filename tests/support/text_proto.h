#ifndef TESTS_SUPPORT_TEXT_PROTO_H_
#define TESTS_SUPPORT_TEXT_PROTO_H_

#include <stdexcept>
#include <string>

#include "fsl/config/text.h"

namespace fsl {

template <typename Message>
Message TextProto(const std::string& text) {
  Message message;
  const absl::Status status = ParseText(text, text, message);
  if (!status.ok()) throw std::invalid_argument(status.ToString());
  return message;
}

}  // namespace fsl

#endif  // TESTS_SUPPORT_TEXT_PROTO_H_
