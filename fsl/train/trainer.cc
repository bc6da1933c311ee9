#include "fsl/train/trainer.h"

#include <algorithm>
#include <cmath>
#include <future>

#include "fsl/base/status.h"
#include "fsl/train/optimizer.h"

namespace fsl {
namespace {

using Clock = std::chrono::steady_clock;

// Batch norm keeps a network that has blown up finite, so large losses count
// too. One that starts large has half of the run in which to come down.
bool HasDiverged(const Loss& loss, double total, double progress) {
  return !(total < 1e6) ||
         (progress >= 0.5 &&
          std::ranges::any_of(loss.terms, [](const Loss::Term& term) {
            return term.name.starts_with("cls") &&
                   term.value.item<double>() > 100;
          }));
}

// Each term costs a backward pass, so this is rare: about 1% of a long run.
void LogTermGradients(const Training& training, int64_t step, const Loss& loss,
                      const Weights& variables, Observer& observer) {
  const int64_t interval = std::max<int64_t>(training.steps / 10, 400);
  if (!training.logs_term_gradients || loss.terms.size() == 1 ||
      (step % interval != 0 && step != training.steps)) {
    return;
  }
  const Weights backbone = WithPrefix({variables}, "encoder.").weights;
  for (const Loss::Term& term : loss.terms) {
    if (!term.value.requires_grad()) continue;
    observer.Log({step, "gradient_norm/" + term.name,
                  term.weight == 0
                      ? 0
                      : term.weight * Norm(Gradient(term.value, backbone,
                                                    Graph::kKept))});
  }
}

absl::StatusOr<Checkpoint> TakeStep(const Training& training, Checkpoint state,
                                    const Batch& batch, Observer& observer) {
  const int64_t step = state.step++;
  const double progress = static_cast<double>(step) / training.steps;
  const Weights variables = AsVariables(state.model.weights);
  const Loss loss =
      training.objective.Compute({variables, state.model.statistics}, batch,
                                 {.training = true,
                                  .key = training.key.Fork("pass").Fork(step),
                                  .step = step,
                                  .progress = progress});
  LogTermGradients(training, state.step, loss, variables, observer);
  const at::Tensor total = loss.Total();
  const Weights gradients = Gradient(total, variables);

  const double value = total.item<double>(), norm = Norm(gradients);
  if (HasDiverged(loss, value, progress) || !std::isfinite(norm)) {
    return absl::AbortedError(
        absl::StrCat("diverged at step ", state.step, ": the loss is ", value,
                     " and its gradient's norm ", norm,
                     ". Lower the optimizer's rate or learner.inner_loop.rate, "
                     "or raise learner.temperature."));
  }
  observer.Log({state.step, "loss/total", value});
  observer.Log({state.step, "gradient_norm", norm});
  for (const Loss::Term& term : loss.terms) {
    observer.Log({state.step, "loss/" + term.name, term.value.item<double>()});
  }

  Optimized next = Update(training.optimizer, step, training.steps,
                          {state.model.weights, state.optimizer}, gradients);
  state.model = {next.weights, Merge(state.model.statistics, loss.statistics)};
  state.optimizer = std::move(next.slots);
  return state;
}

// Whether one of `times` evenly spaced events falls on `step`.
bool IsDue(const Training& training, int times, int64_t step) {
  return step * times / training.steps != (step - 1) * times / training.steps;
}

absl::Status Validate(const Training& training, Checkpoint& state,
                      Observer& observer) {
  const absl::StatusOr<double> accuracy =
      training.validate(state.model, state.step);
  FSL_RETURN_IF_ERROR(Within(absl::StrCat("validation at step ", state.step),
                             accuracy.status()));
  observer.Log({state.step, "val/accuracy", *accuracy});
  if (*accuracy > state.best_accuracy) {
    state.best = state.model;
    state.best_step = state.step;
    state.best_accuracy = *accuracy;
  }
  return absl::OkStatus();
}

// Changes `state` only by whole steps, each with its validation.
absl::Status Advance(const Training& training, Checkpoint& state,
                     const Batch& batch, Observer& observer) {
  FSL_ASSIGN_OR_RETURN(Checkpoint next,
                       TakeStep(training, state, batch, observer));
  if (IsDue(training, training.validations, next.step)) {
    FSL_RETURN_IF_ERROR(Validate(training, next, observer));
  }
  if (IsDue(training, training.monitors, next.step)) {
    FSL_RETURN_IF_ERROR(training.monitor(next.model, next.step));
  }
  state = std::move(next);
  return observer.Advance(static_cast<double>(state.step) / training.steps);
}

}  // namespace

absl::StatusOr<Checkpoint> Train(const Training& training, Checkpoint state,
                                 Observer& observer) {
  const auto prefetch = [&](int64_t step) {
    return std::async(std::launch::async, [&training, step] {
      return training.objective.Sample(training.loader,
                                       training.key.Fork("data"), step);
    });
  };
  if (training.validates_start && training.validations > 0 &&
      training.steps > 0 && state.best_accuracy < 0)
    FSL_RETURN_IF_ERROR(Validate(training, state, observer));
  std::future<Batch> coming = prefetch(state.step);
  Clock::time_point saved = Clock::now();
  while (state.step < training.steps) {
    const Batch batch = coming.get();
    coming = prefetch(state.step + 1);
    const absl::Status status = Advance(training, state, batch, observer);
    if (!training.resume_file.empty() &&
        (!status.ok() || Clock::now() - saved >= training.save_interval)) {
      // The curves first, so that they never lag behind the saved state.
      FSL_RETURN_IF_ERROR(observer.Flush());
      FSL_RETURN_IF_ERROR(SaveCheckpoint(state, training.resume_file));
      saved = Clock::now();
    }
    FSL_RETURN_IF_ERROR(status);
  }
  if (state.best_accuracy < 0) return Checkpoint{state.model, state.step};
  return Checkpoint{state.best, state.best_step};
}

}  // namespace fsl
