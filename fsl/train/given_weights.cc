#include "fsl/train/given_weights.h"

#include <ATen/ops/empty.h>

#include <cstring>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "fsl/base/files.h"
#include "fsl/base/hash.h"
#include "fsl/base/status.h"

namespace fsl {
namespace {

using nlohmann::json;

constexpr uint64_t kMaxBytes = uint64_t{4} << 30;
constexpr uint64_t kMaxHeaderBytes = 1 << 24;
constexpr size_t kListed = 8;

// Our name of a tensor, or nothing if it is to be ignored.
std::string OurName(absl::string_view name) {
  for (const char* prefix : {"module.", "backbone.", "encoder."})
    absl::ConsumePrefix(&name, prefix);
  const bool ignored = name == "__metadata__" || name.starts_with("head.") ||
                       name.starts_with("fc.") ||
                       name.ends_with(".num_batches_tracked");
  return ignored ? "" : absl::StrCat("encoder.", name);
}

// The file is the header's length, the header in JSON, and the tensors' bytes.
// Throws if it is not.
Weights ParseSafetensors(std::string_view bytes) {
  static const std::map<std::string, at::ScalarType> kTypes = {
      {"F64", at::kDouble},
      {"F32", at::kFloat},
      {"F16", at::kHalf},
      {"BF16", at::kBFloat16}};
  uint64_t length = 0;
  bytes.copy(reinterpret_cast<char*>(&length), sizeof length);
  if (length > kMaxHeaderBytes) throw std::invalid_argument("header");
  const json header = json::parse(bytes.substr(sizeof length, length));
  const std::string_view data = bytes.substr(sizeof length + length);
  Weights tensors;
  for (const auto& [key, entry] : header.items()) {
    const std::string name = OurName(key);
    if (name.empty()) continue;
    const size_t begin = entry.at("data_offsets").at(0),
                 end = entry.at("data_offsets").at(1);
    const std::string_view own = data.substr(begin, end - begin);
    const at::Tensor raw = at::empty({std::ssize(own)}, at::kByte);
    own.copy(static_cast<char*>(raw.data_ptr()), own.size());
    tensors[name] = raw.view(kTypes.at(entry.at("dtype").get<std::string>()))
                        .view(entry.at("shape").get<std::vector<int64_t>>())
                        .to(at::kFloat)
                        .unsqueeze(0);
  }
  return tensors;
}

}  // namespace

absl::StatusOr<GivenWeights> ReadGivenWeights(const std::filesystem::path& file,
                                              const Model& backbone) {
  const absl::StatusOr<std::string> bytes = ReadFile(file, kMaxBytes);
  if (!bytes.ok())
    return InputError("pretrain.weights: ", bytes.status().message());
  Weights given;
  try {
    given = ParseSafetensors(*bytes);
  } catch (const std::exception&) {
    return InputError(
        file.string(),
        ": not a whole safetensors file of floating-point tensors. "
        "Download it again, or write it with safetensors.torch.save_file.");
  }

  Model model = backbone;
  std::vector<std::string> faults;
  for (Weights* part : {&model.weights, &model.statistics}) {
    for (auto& [name, tensor] : *part) {
      const auto found = given.extract(name);
      if (found.empty()) {
        faults.push_back(name + " is absent");
      } else if (found.mapped().sizes() != tensor.sizes()) {
        faults.push_back(c10::str(name, " is ", found.mapped().sizes().slice(1),
                                  ", not ", tensor.sizes().slice(1)));
      } else {
        tensor = found.mapped();
      }
    }
  }
  for (const auto& [name, tensor] : given)
    faults.push_back(name + " is unknown");
  if (faults.empty()) return GivenWeights{model, Hasher().Add(*bytes).Hex()};
  const size_t count = faults.size();
  faults.resize(std::min(count, kListed));
  return InputError(file.string(), " does not fit the backbone in ", count,
                    " tensors: ", absl::StrJoin(faults, "; "),
                    count > kListed ? "; ..." : "",
                    ". Set `backbone` and input.size to the file's, and leave "
                    "out other backbones' cells with --only.");
}

}  // namespace fsl
