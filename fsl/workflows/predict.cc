#include <ATen/ops/cat.h>
#include <c10/core/GradMode.h>

#include <cmath>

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

constexpr int64_t kBatch = 64, kTransductiveBatch = 1000;
// Some learners hold a matrix of all pairs of supports, or their activations.
constexpr int64_t kMaxSupports = 5000;

std::vector<int64_t> Range(int64_t begin, int64_t end, int64_t step) {
  std::vector<int64_t> numbers;
  for (int64_t i = begin; i < end; i += step) numbers.push_back(i);
  return numbers;
}

absl::Status SuitTo(const Pack& examples, LoadedModel& loaded) {
  LearnerConfig& learner = *loaded.config.mutable_learner();
  // A picture's answer must not depend on the others in its folder, unless that
  // is the method.
  if (learner.inner_loop().query_statistics() == InnerLoopConfig::TRANSDUCTIVE)
    learner.mutable_inner_loop()->set_query_statistics(
        InnerLoopConfig::SUPPORT);
  const LearnerEntry& entry = EntryOf(learner);
  if (entry.transductive)
    Inform(entry.kind +
           " is transductive: each answer depends on the other queries.");
  const int ways = examples.info().classes.size(),
            trained = loaded.config.episode().ways();
  if (examples.images() > entry.most_supports) {
    return InputError(entry.kind, " takes at most ", entry.most_supports,
                      " examples, and --support has ", examples.images(),
                      ". Use fewer, or another learner.");
  }
  const int most = entry.most_ways != nullptr ? entry.most_ways(learner) : ways;
  if (ways > most || (entry.fixed_ways && ways != trained)) {
    return InputError("this ", entry.kind, " serves ",
                      entry.fixed_ways ? "exactly " : "at most ",
                      entry.fixed_ways ? trained : most,
                      " classes, and --support has ", ways,
                      ". Train it for that many, or use another learner.");
  }
  if (!entry.tied_to_ways || ways == trained) return absl::OkStatus();
  // Such a head has a row for each of the classes that it was trained with. For
  // another number, each class starts from their mean, as in Unicorn-MAML.
  RunConfig single = loaded.config;
  single.mutable_episode()->set_ways(1);
  const Weights shapes = LearnerOf(single)->Init(RandomKey()).weights;
  for (auto& [name, tensor] : loaded.checkpoint.model.weights) {
    if (tensor.sizes() != shapes.at(name).sizes())
      tensor = tensor.mean(1, /*keepdim=*/true);
  }
  return absl::OkStatus();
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
  const auto encode = [&](const Loader& loader,
                          std::span<const int64_t> images) {
    std::vector<at::Tensor> parts;
    for (size_t i = 0; i < images.size(); i += kBatch) {
      const auto some =
          images.subspan(i, std::min<size_t>(kBatch, images.size() - i));
      parts.push_back(
          learner->Encode(model, loader.Images(some).unsqueeze(0), context)
              .values);
    }
    return at::cat(parts, 1);
  };
  const LearnerEntry& entry = EntryOf(loaded.config.learner());
  const Classifier classifier = learner->Fit(
      model,
      Choose(examples, encode(of_examples, Range(0, examples.images(), 1)),
             entry.has_inner_loop),
      context);

  // Each batch is spread over all the queries, whose folders may be classes.
  const int64_t most = entry.transductive ? kTransductiveBatch : kBatch;
  const int64_t batches = (queries.images() + most - 1) / most;
  const std::vector<std::string_view> files = queries.Files();
  QueryResult labels{{"file", "label", "score"}};
  labels.rows.resize(files.size());
  for (int64_t batch = 0; batch < batches; ++batch) {
    const std::vector<int64_t> images = Range(batch, queries.images(), batches);
    const at::Tensor logits =
        classifier.predict(encode(of_queries, images)).logits[0];
    if (!logits.isfinite().all().item<bool>())
      return absl::AbortedError(
          "diverged. Lower learner.inner_loop.rate with --set.");
    const auto [scores, choices] = logits.softmax(-1).cpu().max(-1);
    for (int64_t i = 0; i < scores.size(0); ++i) {
      labels.rows[images[i]] = {
          std::string(files[images[i]]),
          examples.info().classes[choices[i].item<int64_t>()].name,
          std::round(1e4 * scores[i].item<double>()) / 1e4};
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
  FSL_RETURN_IF_ERROR(SuitTo(examples, loaded));
  return Classify(loaded, examples, queries,
                  at::Device(workspace.machine.device));
}

}  // namespace fsl
