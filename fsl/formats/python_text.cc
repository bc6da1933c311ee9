#include "fsl/formats/python_text.h"

#include <charconv>

namespace fsl {
namespace {

uint32_t Hexadecimal(std::string_view digits) {
  uint32_t number = 0;
  const auto read =
      std::from_chars(digits.data(), digits.data() + digits.size(), number, 16);
  Require(read.ptr == digits.data() + digits.size());
  return number;
}

// Protocol 0 writes text as Latin-1, with \uXXXX and \UXXXXXXXX for the rest.
uint32_t NextEscaped(Reader& in) {
  if (!in.rest.starts_with("\\u") && !in.rest.starts_with("\\U"))
    return in.Number<uint8_t>();
  return Hexadecimal(in.Take(in.Take(2)[1] == 'u' ? 4 : 8));
}

}  // namespace

std::string_view Unescape(std::string_view escaped, char* to) {
  size_t size = 0;
  for (Reader in{escaped}; !in.rest.empty();) {
    char c = in.Take(1)[0];
    if (c == '\\') {
      c = in.Take(1)[0];
      c = c == 'x'   ? static_cast<char>(Hexadecimal(in.Take(2)))
          : c == 'n' ? '\n'
          : c == 'r' ? '\r'
          : c == 't' ? '\t'
                     : c;
    }
    to[size++] = c;
  }
  return {to, size};
}

std::string_view Latin1(const PyValue& text, char* to) {
  size_t size = 0;
  for (Reader in{text.bytes}; !in.rest.empty();) {
    uint32_t code = 0;
    if (text.kind == PyValue::Kind::kEscapedText) {
      code = NextEscaped(in);
    } else if (code = in.Number<uint8_t>(); code >= 0x80) {
      code = code << 6 | (in.Number<uint8_t>() & 0x3f);
    }
    to[size++] = static_cast<char>(code);
  }
  return {to, size};
}

std::string TextOf(const PyValue& value) {
  using enum PyValue::Kind;
  if (value.kind == kInteger) return std::to_string(value.number);
  Require(value.bytes.size() <= kMaxNameBytes);
  if (value.kind == kBytes || value.kind == kText)
    return std::string(value.bytes);
  if (value.kind != kEscapedText)
    throw FormatError("has a name that is no text");
  std::string text;
  for (Reader in{value.bytes}; !in.rest.empty();) {
    const uint32_t code = NextEscaped(in);
    const int more = code < 0x80      ? 0
                     : code < 0x800   ? 1
                     : code < 0x10000 ? 2
                                      : 3;
    text +=
        static_cast<char>((more == 0 ? 0 : 0xf80 >> more) | code >> 6 * more);
    for (int i = more - 1; i >= 0; --i)
      text += static_cast<char>(0x80 | (code >> 6 * i & 0x3f));
  }
  return text;
}

}  // namespace fsl
