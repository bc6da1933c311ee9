// Tensors in memory, and safetensors.

#include "fsl/formats/tensors.h"

#include <bit>
#include <cmath>

#include "fsl/base/files.h"
#include "fsl/base/status.h"
#include "fsl/formats/numpy.h"
#include "nlohmann/json.hpp"

namespace fsl {
namespace {

using nlohmann::json;

constexpr uint64_t kMaxHeaderBytes = 1 << 24;

float FromHalf(uint16_t bits) {
  const int exponent = bits >> 10 & 31, fraction = bits & 1023;
  const float size = exponent == 31 ? (fraction == 0 ? INFINITY : NAN)
                     : exponent == 0
                         ? std::ldexp(fraction, -24)
                         : std::ldexp(1024 + fraction, exponent - 25);
  return (bits >> 15) != 0 ? -size : size;
}

float Element(FloatType type, Reader in) {
  switch (type) {
    case FloatType::kDouble:
      return static_cast<float>(in.Number<double>());
    case FloatType::kFloat:
      return in.Number<float>();
    case FloatType::kHalf:
      return FromHalf(in.Number<uint16_t>());
    case FloatType::kBrain:
      break;
  }
  return std::bit_cast<float>(uint32_t{in.Number<uint16_t>()} << 16);
}

TensorFile ParseSafetensors(std::string_view bytes) {
  static const std::map<std::string, FloatType> kTypes = {
      {"F64", FloatType::kDouble},
      {"F32", FloatType::kFloat},
      {"F16", FloatType::kHalf},
      {"BF16", FloatType::kBrain}};
  Reader in{bytes};
  const auto length = in.Number<uint64_t>();
  Require(length <= kMaxHeaderBytes);
  const json header = json::parse(in.Take(length), [](int depth, auto&&...) {
    Require(depth < 8);
    return true;
  });
  TensorFile file;
  for (const auto& [name, entry] : header.items()) {
    if (name == "__metadata__") {
      entry.get_to(file.metadata);
    } else if (const auto type = kTypes.find(entry.at("dtype"));
               type != kTypes.end()) {
      const uint64_t begin = entry.at("data_offsets").at(0),
                     end = entry.at("data_offsets").at(1);
      Reader data = in;
      data.Take(begin);
      file.Add(name, {type->second, data.Take(end - begin), entry.at("shape")});
    }
  }
  return file;
}

}  // namespace

void TensorFile::Add(const std::string& name, const StoredTensor& stored) {
  const auto& [type, storage, shape, strides, offset] = stored;
  const int64_t width = type == FloatType::kDouble  ? 8
                        : type == FloatType::kFloat ? 4
                                                    : 2;
  const int64_t count = CountElements(shape),
                available = storage.size() / width;
  // No weight is a broadcast, so none has more elements than its storage.
  Require(count <= available && offset >= 0 && offset <= available &&
          (strides.empty() || strides.size() == shape.size()));
  for (const int64_t stride : strides)
    Require(stride >= 0 && stride <= kMaxTensorBytes);
  bytes += 4 * count;
  if (bytes > kMaxTensorBytes)
    throw FormatError("passes the limit of 4 GiB of weights");
  Floats& tensor = tensors[name] = {shape, std::vector<float>(count)};
  for (int64_t i = 0; i < count; ++i) {
    int64_t place = strides.empty() ? i : offset;
    for (int64_t axis = std::ssize(strides) - 1, rest = i; axis >= 0; --axis) {
      place += rest % shape[axis] * strides[axis];
      rest /= shape[axis];
    }
    Require(place < available);
    tensor.values[i] = Element(type, {storage.substr(place * width)});
  }
}

TensorFile ParseTensors(std::string_view bytes, Sign sign) {
  if (bytes.size() <= 8 || bytes[8] != '{') return ParseTorch(bytes, sign);
  try {
    return ParseSafetensors(bytes);
  } catch (const json::exception&) {
    throw FormatError("is damaged");
  }
}

absl::Status WriteSafetensors(const TensorFile& file,
                              const std::filesystem::path& path) {
  json header = {{"__metadata__", file.metadata}};
  std::vector<std::string_view> parts(2);
  uint64_t end = 0;
  for (const auto& [name, tensor] : file.tensors) {
    parts.emplace_back(reinterpret_cast<const char*>(tensor.values.data()),
                       sizeof(float) * tensor.values.size());
    header[name] = {{"dtype", "F32"},
                    {"shape", tensor.shape},
                    {"data_offsets", {end, end + parts.back().size()}}};
    end += parts.back().size();
  }
  std::string text =
      header.dump(-1, ' ', false, json::error_handler_t::replace);
  text.append(-text.size() % 8, ' ');
  const uint64_t length = text.size();
  parts[0] = {reinterpret_cast<const char*>(&length), sizeof length};
  parts[1] = text;
  return WriteFileAtomically(path, parts);
}

}  // namespace fsl
