#include <ATen/ops/cat.h>
#include <c10/core/GradMode.h>

#include <cmath>
#include <numeric>

#include "fsl/base/log.h"
#include "fsl/base/status.h"
#include "fsl/data/loader.h"
#include "fsl/importers/loose_pictures.h"
#include "fsl/importers/pictures/value_range.h"
#include "fsl/learners/learner.h"
#include "fsl/run/jobs.h"
#include "fsl/workflows/loaded_model.h"

namespace fsl {
namespace {

constexpr int64_t kBatch = 64;
// Some learners hold a matrix of all pairs of supports, or their activations.
constexpr int64_t kMaxSupports = 5000;

std::vector<int64_t> Range(int64_t begin, int64_t end) {
  std::vector<int64_t> numbers(end - begin);
  std::iota(numbers.begin(), numbers.end(), begin);
  return numbers;
}

void SuitTo(int64_t ways, LoadedModel& loaded) {
  LearnerConfig& learner = *loaded.config.mutable_learner();
  // A picture's answer must not depend on the others in its folder.
  if (learner.inner_loop().query_statistics() == InnerLoopConfig::TRANSDUCTIVE)
    learner.mutable_inner_loop()->set_query_statistics(
        InnerLoopConfig::SUPPORT);
  // Such a head has a row for each of the classes that it was trained with. For
  // another number, each class starts from their mean, as in Unicorn-MAML.
  if (!EntryOf(learner).tied_to_ways || ways == loaded.config.episode().ways())
    return;
  for (auto& [name, tensor] : loaded.checkpoint.model.weights) {
    if (name.starts_with("head.")) tensor = tensor.mean(1, /*keepdim=*/true);
  }
}

// An inner loop that meets uneven shots mostly learns which class is commonest.
// So with `even`, smaller classes repeat their examples, as far as the limit
// allows.
Support Choose(const Pack& examples, const at::Tensor& encoded, bool even) {
  const std::vector<PackClass>& classes = examples.info().classes;
  const int64_t ways = std::ssize(classes);
  const int64_t most = std::ranges::max(classes, {}, &PackClass::count).count;
  const int64_t shots = even ? std::min(most, kMaxSupports / ways) : 0;
  std::vector<int64_t> images, labels;
  for (int64_t c = 0; c < ways; ++c) {
    for (int64_t i = 0; i < std::max(shots, classes[c].count); ++i) {
      images.push_back(classes[c].first + i % classes[c].count);
      labels.push_back(c);
    }
  }
  const Loader loader(examples, Split::kTest, {}, encoded.device());
  return {encoded.index_select(1, loader.Integers(images)),
          loader.Integers(labels), ways};
}

absl::StatusOr<QueryResult> Classify(const LoadedModel& loaded,
                                     const Pack& examples, const Pack& queries,
                                     at::Device device) {
  const c10::NoGradGuard no_gradients;
  const auto learner = LearnerOf(loaded.config);
  const Model model = Map(loaded.checkpoint.model,
                          [&](const at::Tensor& t) { return t.to(device); });
  const Context context{.step = loaded.checkpoint.step};
  const Loader of_examples(examples, Split::kTest, loaded.config.input(),
                           device);
  const Loader of_queries(queries, Split::kTest, loaded.config.input(), device);
  const auto encode = [&](const Loader& loader, int64_t first, int64_t count) {
    const at::Tensor images =
        loader.Images(Range(first, std::min(first + kBatch, count)));
    return learner->Encode(model, images.unsqueeze(0), context).values;
  };
  const std::vector<PackClass>& classes = examples.info().classes;
  std::vector<at::Tensor> encoded;
  for (int64_t i = 0; i < examples.images(); i += kBatch)
    encoded.push_back(encode(of_examples, i, examples.images()));
  const Classifier classifier = learner->Fit(
      model, Choose(examples, at::cat(encoded, 1), learner->adapts_backbone()),
      context);

  const std::vector<std::string_view> files = queries.Files();
  QueryResult labels{{"file", "label", "score"}};
  for (int64_t first = 0; first < queries.images(); first += kBatch) {
    const at::Tensor logits =
        classifier.predict(encode(of_queries, first, queries.images()))
            .logits[0];
    if (!logits.isfinite().all().item<bool>())
      return absl::AbortedError(
          "diverged. Lower learner.inner_loop.rate with --set.");
    const auto [scores, choices] = logits.softmax(-1).cpu().max(-1);
    for (int64_t i = 0; i < scores.size(0); ++i) {
      labels.rows.push_back({std::string(files[first + i]),
                             classes[choices[i].item<int64_t>()].name,
                             std::round(1e4 * scores[i].item<double>()) / 1e4});
    }
  }
  return labels;
}

}  // namespace

absl::StatusOr<QueryResult> Predict(const ModelChoice& choice,
                                    const PredictOptions& options,
                                    const Workspace& workspace) {
  FSL_ASSIGN_OR_RETURN(LoadedModel loaded, LoadModel(choice, workspace));
  const InputConfig& input = loaded.config.input();
  const int size = std::max(input.size(), input.resize_to());
  for (const std::string& note : loaded.notes) Inform(note);
  FSL_ASSIGN_OR_RETURN(
      const LoosePictures pictures,
      ReadLoosePictures(
          options.support, kMaxSupports, options.query,
          {size, {.bands = options.bands, .range = options.range}}));
  const auto& [examples, queries] = pictures;
  if (const auto range =
          examples.info().range ? examples.info().range : queries.info().range;
      range && !options.range)
    Inform(DescribeRange(*range));
  SuitTo(std::ssize(examples.info().classes), loaded);
  return Classify(loaded, examples, queries,
                  at::Device(workspace.machine.device));
}

}  // namespace fsl
