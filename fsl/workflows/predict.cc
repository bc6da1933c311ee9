#include "fsl/workflows/predict.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/tensor.h>
#include <c10/core/GradMode.h>

#include <map>

#include "absl/strings/str_join.h"
#include "fsl/base/log.h"
#include "fsl/base/status.h"
#include "fsl/importers/pictures/value_range.h"
#include "fsl/run/jobs.h"
#include "fsl/workflows/picture_encoder.h"
#include "fsl/workflows/trust.h"

namespace fsl {
namespace {

constexpr char kHead[] = "LDA";
constexpr int64_t kBatch = 32, kTransductiveBatch = 1000;
// Some learners hold a matrix of all pairs of supports, or their activations.
constexpr int64_t kMaxSupports = 5000;
constexpr int64_t kMaxLeaveOneOut = 200, kFolds = 5;

absl::Status SuitTo(const LoosePictures& examples, LoadedModel& loaded) {
  LearnerConfig& learner = *loaded.config.mutable_learner();
  if (!learner.has_kind()) learner.set_kind(kHead);
  // A picture's answer must not depend on the others in its folder, unless that
  // is the method.
  if (learner.inner_loop().query_statistics() == InnerLoopConfig::TRANSDUCTIVE)
    learner.mutable_inner_loop()->set_query_statistics(
        InnerLoopConfig::SUPPORT);
  const LearnerEntry& entry = EntryOf(learner);
  const int ways = examples.classes().size(),
            trained = loaded.config.episode().ways();
  if (examples.size() > entry.most_supports) {
    return InputError(entry.kind, " takes at most ", entry.most_supports,
                      " examples, and --support has ", examples.size(),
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

absl::StatusOr<std::vector<Square>> ReadExamples(LoosePictures& examples) {
  std::vector<Square> squares;
  std::vector<std::string> broken;
  for (auto& square : examples.Read(Places(0, examples.size()))) {
    if (square.ok()) {
      squares.push_back(*std::move(square));
    } else if (absl::IsInvalidArgument(square.status())) {
      broken.emplace_back(square.status().message());
    } else {
      return square.status();
    }
  }
  if (!broken.empty())
    return InputError("Cannot use these examples:\n  ",
                      absl::StrJoin(broken, "\n  "),
                      "\nReplace or remove them.");
  if (std::ranges::count(squares, squares[0].pixels, &Square::pixels) <
      std::ssize(squares))
    return squares;
  return InputError(
      "All examples come out alike. If they are not, choose another --range or "
      "--bands.");
}

// The class whose name ends the file's folder, or -1.
int ClassOf(const std::string& file,
            const std::map<std::string, int>& classes) {
  std::string folder = Composed(std::filesystem::path(file).parent_path());
  while (!classes.contains(folder) && folder.find('/') != folder.npos)
    folder.erase(0, folder.find('/') + 1);
  return classes.contains(folder) ? classes.at(folder) : -1;
}

class Predictor {
 public:
  Predictor(const LoadedModel& loaded, const PredictOptions& options,
            at::Device device)
      : options_(options),
        entry_(EntryOf(loaded.config.learner())),
        encoder_(loaded, options.two_views && entry_.kind == kHead, device) {}

  absl::StatusOr<Predictions> Run(LoosePictures& examples,
                                  LoosePictures& queries) {
    const c10::NoGradGuard no_gradients;
    Decoding decoding{.bands = options_.bands, .range = options_.range};
    examples.Use(encoder_.Recipe(decoding));
    FSL_RETURN_IF_ERROR(Learn(examples));
    if (!entry_.transductive) Validate();
    if (examples.range()) decoding.range = examples.range();
    queries.Use(encoder_.Recipe(decoding));
    FSL_RETURN_IF_ERROR(Classify(queries));
    if (const auto range =
            examples.range() ? examples.range() : queries.range();
        range && !options_.range)
      Inform(DescribeRange(*range));
    return std::move(result_);
  }

 private:
  Answer Begin(const std::string& file, int truth, const Square& square) const {
    return {.file = file,
            .truth = truth,
            .thumbnail = options_.thumbnails ? encoder_.Thumbnail(square) : ""};
  }

  absl::Status Learn(LoosePictures& examples) {
    FSL_ASSIGN_OR_RETURN(const auto squares, ReadExamples(examples));
    for (const PackClass& c : examples.classes()) {
      labels_.resize(c.first + c.count, std::ssize(result_.classes));
      result_.classes.push_back(c.name);
    }
    std::vector<at::Tensor> parts;
    for (int64_t i = 0; i < examples.size(); ++i) {
      result_.examples.push_back(
          Begin(examples.File(i), labels_[i], squares[i]));
      if (i % kBatch != 0) continue;
      bulletin_.Post(
          absl::StrCat("Read ", i, " of ", examples.size(), " examples"));
      parts.push_back(encoder_.Encode(std::span(squares).subspan(
          i, std::min(kBatch, examples.size() - i))));
    }
    encoded_ = at::cat(parts, 1);
    return absl::OkStatus();
  }

  at::Tensor Encoded(std::span<const int64_t> examples) const {
    return encoded_.index_select(
        1, at::tensor(at::IntArrayRef(examples.data(), examples.size()))
               .to(encoded_.device()));
  }

  // An inner loop that meets uneven shots mostly learns which class is
  // commonest. So its smaller classes repeat their examples, as far as the
  // limit allows.
  Classifier Fit(std::span<const int64_t> examples) const {
    const int64_t ways = std::ssize(result_.classes);
    std::vector<std::vector<int64_t>> classes(ways);
    size_t shots = 0;
    for (const int64_t i : examples) {
      classes[labels_[i]].push_back(i);
      shots = std::max(shots, classes[labels_[i]].size());
    }
    shots = entry_.has_inner_loop ? std::min<size_t>(shots, kMaxSupports / ways)
                                  : 0;
    std::vector<int64_t> chosen, labels;
    for (int64_t c = 0; c < ways; ++c) {
      for (size_t i = 0; i < std::max(shots, classes[c].size()); ++i)
        chosen.push_back(classes[c][i % classes[c].size()]);
      labels.resize(chosen.size(), c);
    }
    return encoder_.Fit(Encoded(chosen), labels, ways);
  }

  void Validate() {
    const int64_t count = std::ssize(labels_);
    const bool is_cheap =
        !entry_.AdaptsBackbone() && !entry_.spatial && count <= kMaxLeaveOneOut;
    result_.folds = is_cheap ? 0 : kFolds;
    const HeldOut held = CrossValidate(
        labels_, is_cheap ? count : kFolds, [&](auto kept, auto left) {
          bulletin_.Post("Testing on the examples");
          return Fit(kept).predict(Encoded(left)).logits[0].cpu();
        });
    if (held.supports.empty() || !held.logits.isfinite().all().item<bool>())
      return;
    // LDA's own scale is about right already.
    scale_ = FitLogitScale(
        held.logits,
        at::tensor(labels_).index_select(0, at::tensor(held.supports)),
        entry_.kind == kHead ? 0.2 : 5);
    result_.calibrated = true;
    for (int64_t row = 0; const int64_t i : held.supports)
      result_.examples[i].guesses = Guesses(held.logits[row++]);
  }

  std::vector<Guess> Guesses(const at::Tensor& logits) const {
    const auto [scores, labels] =
        (logits.to(at::kDouble) * scale_)
            .softmax(0)
            .topk(std::min<int64_t>(options_.top, logits.size(0)));
    std::vector<Guess> guesses(scores.size(0));
    for (int64_t i = 0; i < scores.size(0); ++i)
      guesses[i] = {labels[i].item<int>(), scores[i].item<double>()};
    return guesses;
  }

  absl::Status Classify(LoosePictures& queries) {
    const Classifier classifier = Fit(Places(0, std::ssize(labels_)));
    std::map<std::string, int> numbers;
    for (const std::string& name : result_.classes)
      numbers.emplace(name, numbers.size());
    // Each batch is spread over all the queries, whose folders may be classes.
    const int64_t most = entry_.transductive ? kTransductiveBatch : kBatch;
    const int64_t batches = (queries.size() + most - 1) / most;
    std::vector<Answer>& answers = result_.queries;
    answers.resize(queries.size());
    for (int64_t batch = 0, done = 0; batch < batches; ++batch) {
      const std::vector<int64_t> places =
          Places(batch, queries.size(), batches);
      std::vector<Answer*> readable;
      std::vector<Square> squares;
      for (size_t i = 0; auto& square : queries.Read(places)) {
        const std::string file = queries.File(places[i]);
        Answer& answer = answers[places[i++]] = {
            .file = file, .fault = std::string(square.status().message())};
        if (!square.ok()) continue;
        readable.push_back(
            &(answer = Begin(file, ClassOf(file, numbers), *square)));
        squares.push_back(*std::move(square));
      }
      if (!squares.empty())
        FSL_RETURN_IF_ERROR(
            Score(classifier, encoder_.Encode(squares), readable));
      bulletin_.Post(absl::StrCat("Classified ", done += std::ssize(places),
                                  " of ", queries.size(), " pictures"));
    }
    if (std::ranges::count(answers, "", &Answer::fault) > 0)
      return absl::OkStatus();
    return InputError("no query can be read. ", answers[0].fault);
  }

  absl::Status Score(const Classifier& classifier, const at::Tensor& encoded,
                     std::span<Answer* const> answers) const {
    const at::Tensor logits = classifier.predict(encoded).logits[0].cpu();
    if (!logits.isfinite().all().item<bool>())
      return absl::AbortedError(
          "diverged. Lower learner.inner_loop.rate with --set.");
    const at::Tensor unlike = entry_.kind == kHead
                                  ? AreUnlike(encoded[0], encoded_[0]).cpu()
                                  : at::Tensor();
    for (int64_t i = 0; Answer* answer : answers) {
      answer->unlike = unlike.defined() && unlike[i].item<bool>();
      answer->guesses = Guesses(logits[i++]);
    }
    return absl::OkStatus();
  }

  const PredictOptions& options_;
  const LearnerEntry& entry_;
  PictureEncoder encoder_;
  Bulletin bulletin_;
  std::vector<int64_t> labels_;  // of the examples
  at::Tensor encoded_;
  double scale_ = 1;
  Predictions result_;
};

}  // namespace

absl::StatusOr<Predictions> Predict(const ModelChoice& choice,
                                    const PredictOptions& options,
                                    const Workspace& workspace) {
  FSL_ASSIGN_OR_RETURN(
      LoosePictures examples,
      LoosePictures::InClassFolders(options.support, kMaxSupports));
  FSL_ASSIGN_OR_RETURN(LoosePictures queries,
                       LoosePictures::Below(options.query));
  FSL_ASSIGN_OR_RETURN(LoadedModel loaded, LoadModel(choice, workspace));
  for (const std::string& note : loaded.notes) Inform(note);
  FSL_RETURN_IF_ERROR(SuitTo(examples, loaded));
  const LearnerEntry& entry = EntryOf(loaded.config.learner());
  if (entry.transductive) {
    if (queries.size() < std::ssize(examples.classes())) {
      return InputError(
          entry.kind,
          " learns from the queries, and needs some of every class. Give more, "
          "or use --set='learner { kind: LDA }'.");
    }
    Inform(entry.kind +
           " is transductive: each answer depends on the other queries, which "
           "should be of all classes.");
  }
  auto result = Predictor(loaded, options, at::Device(workspace.machine.device))
                    .Run(examples, queries);
  if (result.ok())
    result->calibrated |= entry.kind == kHead && choice.model == kDefaultModel;
  return result;
}

}  // namespace fsl
