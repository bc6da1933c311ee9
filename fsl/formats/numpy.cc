#include "fsl/formats/numpy.h"

#include <charconv>

#include "absl/strings/str_split.h"
#include "fsl/formats/python_text.h"

namespace fsl {
namespace {

// Such as "u1" or "<i8".
NumpyArray Checked(std::string type, std::vector<int64_t> shape,
                   bool column_major, std::string_view data) {
  const bool big_endian = type.starts_with('>');
  if (type.find_first_of("<>|=") == 0) type.erase(0, 1);
  if (type.size() != 2 || std::string_view("iuf").find(type[0]) == type.npos ||
      std::string_view("1248").find(type[1]) == type.npos || big_endian ||
      (column_major && shape.size() > 1)) {
    throw FormatError(
        "has an array that is not of little-endian numbers in row-major order");
  }
  const uint64_t bytes = CountElements(shape) * (type[1] - '0');
  return {type, std::move(shape), Reader{data}.Take(bytes)};
}

std::string TypeOf(const PyValue& dtype) {
  const bool big_endian =
      dtype.state != nullptr && (*dtype.state)[1].bytes == ">";
  return (big_endian ? ">" : "") + TextOf(dtype[0]);
}

// In a header such as {'descr': '|u1', 'shape': (2, 3), }.
std::string_view Between(std::string_view header, std::string_view key,
                         char open, char close) {
  const size_t at = header.find(key);
  Require(at != header.npos);
  const size_t begin = header.find(open, at + key.size());
  Require(begin != header.npos);
  header.remove_prefix(begin + 1);
  return header.substr(0, header.find(close));
}

}  // namespace

std::vector<int64_t> Dimensions(const PyValue& tuple) {
  Require(tuple.items.size() <= kMaxDimensions);
  std::vector<int64_t> numbers;
  numbers.reserve(tuple.items.size());
  for (const PyValue* item : tuple.items) numbers.push_back(item->number);
  return numbers;
}

int64_t CountElements(std::span<const int64_t> shape) {
  constexpr int64_t kMost = int64_t{1} << 48;
  int64_t count = 1;
  for (const int64_t length : shape) {
    Require(length >= 0 && length <= kMost / std::max<int64_t>(count, 1));
    count *= length;
  }
  return count;
}

NumpyArray ReadNpy(std::string_view bytes) {
  Reader in{bytes};
  if (in.Take(6) != "\x93NUMPY") throw FormatError("is no NumPy array");
  const std::string_view header = in.Take(
      in.Take(2)[0] == 1 ? in.Number<uint16_t>() : in.Number<uint32_t>());
  std::vector<int64_t> shape;
  for (const std::string_view number :
       absl::StrSplit(Between(header, "'shape'", '(', ')'),
                      absl::ByAnyChar(", "), absl::SkipEmpty())) {
    std::from_chars(number.data(), number.data() + number.size(),
                    shape.emplace_back(-1));
  }
  return Checked(std::string(Between(header, "'descr'", '\'', '\'')), shape,
                 header.find("True") != header.npos, in.rest);
}

bool IsArray(const PyValue& value) {
  return value.kind == PyValue::Kind::kObject &&
         (value.bytes == "_reconstruct" || value.bytes == "_frombuffer" ||
          value.bytes == "scalar");
}

NumpyArray ArrayOf(const PyValue& value) {
  if (!IsArray(value))
    throw FormatError("has something else where an array belongs");
  if (value.bytes == "scalar")
    return Checked(TypeOf(value[0]), {}, false, value[1].bytes);
  if (value.bytes == "_frombuffer") {
    return Checked(TypeOf(value[1]), Dimensions(value[2]),
                   value[3].bytes != "C", value[0].bytes);
  }
  Require(value.state != nullptr);
  const PyValue& state = *value.state;
  return Checked(TypeOf(state[2]), Dimensions(state[1]), state[3].number != 0,
                 state[4].bytes);
}

std::vector<int64_t> IntegersOf(const PyValue& value) {
  std::vector<int64_t> numbers;
  const auto add = [&](const PyValue& part) {
    if (part.kind == PyValue::Kind::kInteger)
      return numbers.push_back(part.number);
    const NumpyArray array = ArrayOf(part);
    if (array.type[0] == 'f')
      throw FormatError("has labels that are no integers");
    for (Reader in{array.data}; !in.rest.empty();) {
      const std::string_view digits = in.Take(array.type[1] - '0');
      const bool negative = array.type[0] == 'i' && (digits.back() & 0x80) != 0;
      digits.copy(
          reinterpret_cast<char*>(&numbers.emplace_back(negative ? -1 : 0)),
          digits.size());
      Require(numbers.size() <= kMaxPickleSteps);
    }
  };
  if (value.kind != PyValue::Kind::kList) {
    add(value);
  } else {
    for (const PyValue* item : value.items) add(*item);
  }
  return numbers;
}

}  // namespace fsl
