#include "fsl/cost/bench.h"

#include <ATen/ops/ones.h>
#include <ATen/ops/rand.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <limits>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "fsl/base/status.h"
#include "fsl/eval/evaluate.h"
#include "fsl/kernels/panels.h"
#include "fsl/plan/work.h"
#include "fsl/run/jobs.h"
#include "fsl/tracking/tracker.h"
#include "fsl/train/trainer.h"

namespace fsl {
namespace {

using Clock = std::chrono::steady_clock;

// Notes when each step ends, and cancels once the time is spent.
class Laps : public Observer {
 public:
  // A GPU's second step still checks its graphs.
  Laps(double seconds, const std::string& device)
      : budget_(seconds), skipped_(device == "cpu" ? 0 : 1) {}

  absl::Status Advance(double /*done*/) override {
    if (skipped_-- > 0) return absl::OkStatus();
    ends_.push_back(Clock::now());
    return ends_.back() - ends_.front() > budget_ ? absl::CancelledError()
                                                  : absl::OkStatus();
  }

  template <typename Step>
  absl::Status Repeat(const Step& step) {
    while (true) {
      FSL_RETURN_IF_ERROR(step());
      FSL_RETURN_IF_ERROR(Advance(0));
    }
  }

  double Median() const {
    std::vector<std::chrono::duration<double>> laps(ends_.size() - 1);
    for (size_t i = 0; i < laps.size(); ++i) laps[i] = ends_[i + 1] - ends_[i];
    std::ranges::sort(laps);
    return (laps[laps.size() / 2] + laps[(laps.size() - 1) / 2]).count() / 2;
  }

 private:
  std::chrono::duration<double> budget_;
  int64_t skipped_;
  std::vector<Clock::time_point> ends_;
};

// 20 classes, all of them test classes.
Pack NoisePack(int size, int64_t images_in_class) {
  PackInfo info{.size = size};
  for (int c = 0; c < 20; ++c) {
    info.classes.push_back({std::to_string(c), Split::kTest,
                            c * images_in_class, images_in_class});
  }
  const auto pixels = std::make_shared<std::vector<uint8_t>>(
      20 * images_in_class * ImageBytes(size));
  for (size_t i = 0; i < pixels->size(); ++i)
    (*pixels)[i] = RandomKey().Bits(i);
  return {info, std::shared_ptr<const uint8_t>(pixels, pixels->data())};
}

Model On(at::Device device, const Model& model) {
  return Map(model,
             [&](const at::Tensor& tensor) { return tensor.to(device); });
}

absl::Status TrainingSteps(const RunConfig& config, const Loader& loader,
                           at::Device device, Laps& laps) {
  const auto objective = ObjectiveOf(config);
  return Train({.objective = *objective,
                .loader = loader,
                .optimizer = config.train().optimizer(),
                .steps = std::numeric_limits<int32_t>::max(),
                .logs_term_gradients = false},
               {On(device, objective->Init(RandomKey()))}, laps)
      .status();
}

absl::Status Head(const RunConfig& config, const Loader& loader,
                  at::Device device, Laps& laps) {
  const auto learner = LearnerOf(config);
  const Model head =
      On(device, WithPrefix(learner->Init(RandomKey()), "head."));
  const int64_t ways = config.episode().ways();
  const int64_t supports = ways * config.episode().shots();
  const int64_t queries = ways * config.episode().queries();
  const auto features = [&](int64_t count) {
    return at::rand({TrainingDemand(config).models, count, learner->features()})
        .to(device);
  };
  const Weights in = AsVariables(
      {{"support", features(supports)}, {"query", features(queries)}});
  return laps.Repeat([&] {
    const Classifier classifier = learner->Fit(
        head, {in.at("support"), loader.Labels(ways, supports), ways}, {});
    const at::Tensor loss = classifier.loss(classifier.predict(in.at("query")),
                                            loader.Labels(ways, queries));
    Gradient(loss, in);
    loss.item();  // waits for the device
    return absl::OkStatus();
  });
}

absl::Status Test(const RunConfig& config, const Loader& loader,
                  at::Device device, Laps& laps) {
  const auto learner = LearnerOf(config);
  const Model model = On(device, learner->Init(RandomKey()));
  const Evaluation evaluation{.shape = config.episode(),
                              .episodes = config.eval().episodes(),
                              .refuse_collapse = false};
  return laps.Repeat([&] {
    return Evaluate(*learner, model, loader, evaluation,
                    [](double) { return absl::OkStatus(); })
        .status();
  });
}

// A run writes every 10 seconds, which are at most about this many steps.
constexpr int kStepsInWrite = 500;

// With as many curves as MLMT has.
absl::Status Tracking(Laps& laps) {
  const auto folder = std::filesystem::temp_directory_path() /
                      absl::StrCat("fsl-bench-", getpid());
  const absl::Cleanup tidy = [&] { std::filesystem::remove_all(folder); };
  FSL_ASSIGN_OR_RETURN(Tracker tracker, Tracker::Open(folder / "fsl.db"));
  const RunRecord run{.id = "0123456789abcdef"};
  FSL_RETURN_IF_ERROR(tracker.BeginRun(run, 0));
  int64_t step = 0;
  return laps.Repeat([&] {
    std::vector<StepMetric> points;
    for (int i = 0; i < kStepsInWrite; ++i, ++step) {
      for (const char* name :
           {"total", "norm", "source", "first", "second", "mda", "mkd"}) {
        points.push_back({step, absl::StrCat("loss/", name), 1.0 / (step + 1)});
      }
    }
    return tracker.LogSteps(run.id, points, Database::Patience::kEndless);
  });
}

}  // namespace

absl::StatusOr<Speed> TimeWorkload(const Workload& workload,
                                   const std::string& device, double seconds) {
  const RunConfig& config = workload.config;
  const bool tests = workload.kind == Workload::kTest;
  const Pack pack = NoisePack(config.input().size(), tests ? 600 : 40);
  Laps laps(seconds, device);
  const absl::Status status = Caught([&] {
    if (workload.kind == Workload::kTracking) return Tracking(laps);
    const at::Device where(device);
    const auto run = tests                              ? Test
                     : workload.kind == Workload::kHead ? Head
                                                        : TrainingSteps;
    return run(config, Loader(pack, Split::kTest, config.input(), where), where,
               laps);
  });
  if (!absl::IsCancelled(status)) return Within(workload.name, status);

  if (workload.kind == Workload::kTracking)
    return Speed{laps.Median() / kStepsInWrite};
  if (workload.kind == Workload::kHead) return Speed{laps.Median()};
  // A multiply-add is two operations, and the way back costs twice the way
  // there.
  return Speed{
      laps.Median(),
      6 * WorkPerImage(config) *
          ImagePasses(config, tests ? Stage::kEval : Stage::kTrain, pack)};
}

double PeakRate(const std::string& device) {
  if (device == "cpu") return MeasurePeakRate();
  constexpr int64_t kSide = 8192;
  const at::Tensor square = at::ones({kSide, kSide}, at::Device(device));
  Laps laps(1, device);
  laps.Repeat([&] {
        square.mm(square)[0][0].item();
        return absl::OkStatus();
      })
      .IgnoreError();
  return 2.0 * kSide * kSide * kSide / laps.Median();
}

}  // namespace fsl
