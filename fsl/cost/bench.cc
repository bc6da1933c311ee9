#include "fsl/cost/bench.h"

#include <ATen/ops/ones.h>
#include <ATen/ops/rand.h>
#include <unistd.h>

#include <filesystem>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "fsl/base/status.h"
#include "fsl/cost/laps.h"
#include "fsl/eval/evaluate.h"
#include "fsl/kernels/panels.h"
#include "fsl/plan/work.h"
#include "fsl/run/jobs.h"
#include "fsl/tracking/tracker.h"

namespace fsl {
namespace {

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
                              .views = config.eval().views(),
                              .augment = config.eval().augment(),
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
  const Stage stage = tests ? Stage::kEval
                      : workload.kind == Workload::kPretraining
                          ? Stage::kPretrain
                          : Stage::kTrain;
  // Testing gains from images that recur, so it has miniImageNet's number.
  const bool embeds_once = tests && !config.learner().has_inner_loop();
  const Pack pack = NoisePack(config.input().size(), 20, 600, !embeds_once);
  Laps laps(seconds, device);
  const absl::Status status = Caught([&] {
    if (workload.kind == Workload::kTracking) return Tracking(laps);
    const at::Device where(device);
    if (workload.kind <= Workload::kPretraining)
      return TakeSteps(config, stage, where, laps);
    return (tests ? Test : Head)(
        config, Loader(pack, Split::kTest, config.input(), where), where, laps);
  });
  if (!absl::IsCancelled(status)) return Within(workload.name, status);

  if (workload.kind == Workload::kTracking)
    return Speed{laps.Median() / kStepsInWrite};
  if (workload.kind == Workload::kHead) return Speed{laps.Median()};
  Work work = WorkOf(config, stage, pack);
  work.steps = tests ? 0 : 1;
  // A multiply-add is two operations, and the way back costs twice the way
  // there.
  return Speed{laps.Median(), 6 * WorkPerImage(config) * work.Passes(),
               Estimator(device).Of(config, stage, pack, work)};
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
