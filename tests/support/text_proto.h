#ifndef TESTS_SUPPORT_TEXT_PROTO_H_
#define TESTS_SUPPORT_TEXT_PROTO_H_

#include <google/protobuf/text_format.h>

#include <stdexcept>
#include <string>

namespace fsl {

template <typename Message>
Message TextProto(const std::string& text) {
  Message message;
  if (!google::protobuf::TextFormat::ParseFromString(text, &message)) {
    throw std::invalid_argument("cannot parse: " + text);
  }
  return message;
}

}  // namespace fsl

#endif  // TESTS_SUPPORT_TEXT_PROTO_H_
