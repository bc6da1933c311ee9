#include "fsl/weights/checkpoint.h"

#include <ATen/ops/from_blob.h>

#include <algorithm>
#include <climits>
#include <string_view>
#include <vector>

#include "absl/strings/str_join.h"
#include "fsl/base/files.h"
#include "fsl/base/hash.h"
#include "fsl/base/status.h"
#include "fsl/weights/checkpoint.pb.h"

namespace fsl {
namespace {

using StoredTensors = google::protobuf::RepeatedPtrField<stored::Tensor>;

constexpr std::string_view kMagic = "fsl checkpoint ";
constexpr std::string_view kVersion = "1 ";
constexpr uint64_t kMaxBytes = INT_MAX;  // Protobuf's limit

std::string Bytes(const at::Tensor& tensor) {
  const at::Tensor plain =
      tensor.detach().to(at::kCPU, at::kFloat).contiguous();
  return {static_cast<const char*>(plain.const_data_ptr()), plain.nbytes()};
}

void Store(const Weights& weights, StoredTensors& to) {
  for (const auto& [name, tensor] : weights) {
    stored::Tensor& entry = *to.Add();
    entry.set_name(name);
    entry.mutable_shape()->Assign(tensor.sizes().begin(), tensor.sizes().end());
    entry.set_values(Bytes(tensor));
  }
}

void Store(Model model, int64_t step, bool with_backbone, stored::Model& to) {
  for (Weights* part : {&model.weights, &model.statistics}) {
    std::erase_if(*part, [&](const auto& tensor) {
      return !with_backbone && tensor.first.starts_with("encoder.");
    });
  }
  Store(model.weights, *to.mutable_weights());
  Store(model.statistics, *to.mutable_statistics());
  to.set_step(step);
}

Weights Restore(const StoredTensors& from, at::Device device) {
  Weights weights;
  for (const stored::Tensor& entry : from) {
    const std::vector<int64_t> shape(entry.shape().begin(),
                                     entry.shape().end());
    const at::Tensor flat = at::from_blob(
        const_cast<char*>(entry.values().data()),
        {static_cast<int64_t>(entry.values().size() / sizeof(float))},
        at::kFloat);
    weights[entry.name()] = flat.view(shape).clone().to(device);
  }
  return weights;
}

Model Restore(const stored::Model& from, at::Device device) {
  return {Restore(from.weights(), device), Restore(from.statistics(), device)};
}

}  // namespace

absl::Status SaveCheckpoint(const Checkpoint& checkpoint,
                            const std::filesystem::path& path) {
  stored::Checkpoint message;
  const bool whole = checkpoint.backbone_file.empty();
  if (!whole) message.set_backbone_file(checkpoint.backbone_file);
  Store(checkpoint.model, checkpoint.step, whole, *message.mutable_model());
  Store(checkpoint.optimizer, *message.mutable_optimizer());
  Store(checkpoint.best, checkpoint.best_step, whole, *message.mutable_best());
  message.set_best_accuracy(checkpoint.best_accuracy);
  message.mutable_classes()->Assign(checkpoint.classes.begin(),
                                    checkpoint.classes.end());
  if (checkpoint.unknown_classes) message.set_unknown_classes(true);
  if (!checkpoint.config.empty()) message.set_config(checkpoint.config);
  for (const auto& [metric, values] : checkpoint.scores) {
    stored::Checkpoint::Scores& scores = *message.add_scores();
    scores.set_metric(metric);
    scores.mutable_values()->Assign(values.begin(), values.end());
  }
  if (message.ByteSizeLong() > kMaxBytes - 100) {
    return absl::AbortedError(absl::StrCat(
        path.string(),
        " would pass a checkpoint's limit of 2 GiB. Use a narrower network."));
  }
  const std::string body = message.SerializeAsString();
  return WriteFileAtomically(
      path, {kMagic, kVersion, Hasher().Add(body).Hex(), "\n", body});
}

bool IsCheckpoint(std::string_view start_of_file) {
  return start_of_file.starts_with(kMagic);
}

static absl::StatusOr<Checkpoint> LoadOneFile(const std::filesystem::path& path,
                                              at::Device device) {
  FSL_ASSIGN_OR_RETURN(const std::string content, ReadFile(path, kMaxBytes));
  const size_t line_end = std::min(content.find('\n'), content.size());
  const std::string_view line = std::string_view(content).substr(0, line_end);
  const std::string_view body =
      std::string_view(content).substr(std::min(line_end + 1, content.size()));
  if (line.starts_with(kMagic) && line.size() < content.size() &&
      !line.substr(kMagic.size()).starts_with(kVersion)) {
    return InputError(path.string(),
                      " was written by a newer fsl. Update fsl to read it.");
  }
  stored::Checkpoint message;
  if (line != absl::StrCat(kMagic, kVersion, Hasher().Add(body).Hex()) ||
      !message.ParseFromString(body)) {
    return absl::DataLossError(
        absl::StrCat(path.string(),
                     " is damaged, or is not an fsl checkpoint. Restore it, or "
                     "delete it and its run will be trained again."));
  }
  std::map<std::string, std::vector<double>> scores;
  for (const auto& each : message.scores())
    scores[each.metric()] = {each.values().begin(), each.values().end()};
  return Checkpoint{Restore(message.model(), device),
                    message.model().step(),
                    Restore(message.optimizer(), device),
                    Restore(message.best(), device),
                    message.best().step(),
                    message.best_accuracy(),
                    {message.classes().begin(), message.classes().end()},
                    message.unknown_classes(),
                    message.config(),
                    scores,
                    message.backbone_file()};
}

absl::StatusOr<Checkpoint> LoadCheckpoint(const std::filesystem::path& path,
                                          at::Device device) {
  FSL_ASSIGN_OR_RETURN(Checkpoint checkpoint, LoadOneFile(path, device));
  if (checkpoint.backbone_file.empty()) return checkpoint;
  const absl::StatusOr<Checkpoint> other =
      LoadOneFile(path.parent_path() / checkpoint.backbone_file, device);
  if (!other.ok()) {
    return InputError(path.string(), " takes its backbone from ",
                      checkpoint.backbone_file,
                      " beside it, which is gone or damaged. Restore that, or "
                      "delete both and their runs will be done again.");
  }
  const Model backbone = WithPrefix(other->model, "encoder.");
  checkpoint.model = Merge(checkpoint.model, backbone);
  if (checkpoint.best_accuracy >= 0)
    checkpoint.best = Merge(checkpoint.best, backbone);
  return checkpoint;
}

std::string WeightsHash(const Model& model) {
  Hasher hasher;
  for (const auto& [name, tensor] : Merge(model.weights, model.statistics)) {
    hasher.Add(name).Add(absl::StrJoin(tensor.sizes(), "x")).Add(Bytes(tensor));
  }
  return hasher.Hex();
}

}  // namespace fsl
