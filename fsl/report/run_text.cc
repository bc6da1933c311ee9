#include "fsl/report/run_text.h"

#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "fsl/analysis/lineage.h"
#include "fsl/base/status.h"
#include "fsl/report/markdown.h"
#include "fsl/tracking/store.h"

namespace fsl {
namespace {

// These three give nothing where there is nothing to tell.
std::string Field(std::string_view name, std::string_view value) {
  if (value.empty()) return "";
  return Wrap(absl::StrCat(name, ": ", EscapeMarkdown(value)), "- ");
}

std::string Section(std::string_view title, std::string_view body) {
  return body.empty() ? "" : absl::StrCat("\n### ", title, "\n\n", body);
}

std::string Section(std::string_view title, const Grid& grid) {
  return grid.size() == 1 ? "" : Section(title, MarkdownTable(grid));
}

// Of the weights that the last run made or tested.
std::string CheckpointText(const Lineage& chain, const Store& store) {
  const RunRecord& run =
      chain[chain.size() -
            (chain.size() > 1 && chain.back().stage == Stage::kEval ? 2 : 1)];
  if (run.weights_hash.empty()) return "";
  const std::filesystem::path file = store.Finished(run.id, run.weights_hash);
  std::error_code absent;
  const uintmax_t bytes = std::filesystem::file_size(file, absent);
  return absent ? "not in the folder checkpoints"
                : absl::StrFormat("%s (%.2f MB)", file.string(), bytes / 1e6);
}

std::string RunFacts(const RunRecord& run, const Store& store) {
  return absl::StrCat(
      "## Run ", EscapeMarkdown(run.id), "\n\n", Field("Summary", run.summary),
      Field("Mark", run.may_have_seen_test_classes ? kSeenMark : ""),
      Field("Stage", Name(run.stage)),
      Field("Status", store.Status(run.id, Name(run.status))),
      Field("Message", run.message), Field("Parent", run.parent_id),
      Field("Data", run.dataset + ", fingerprint " + run.data_fingerprint),
      Field("Numerics version", absl::StrCat(run.numerics_version)),
      Field("Started", run.started_at), Field("Ended", run.ended_at),
      Field("Work", absl::StrFormat("%.1f s", run.seconds)),
      Field("Weights", run.weights_hash),
      Field("Selected step",
            run.weights_hash.empty() ? "" : absl::StrCat(run.selected_step)));
}

std::string ChainText(const Lineage& chain, const Store& store) {
  Grid grid = {{"stage", "run", "seed", "status", "summary"}};
  std::string departures;
  for (const RunRecord& run : chain) {
    grid.push_back({std::string(Name(run.stage)), run.id,
                    absl::StrCat(run.seed),
                    store.Status(run.id, Name(run.status)), run.summary});
    for (const std::string& departure : run.departures) {
      departures += Field(Name(run.stage), departure);
    }
  }
  return Section("Chain and seeds", grid) +
         Section("Departures from the recipe", departures);
}

std::string ResultsText(const std::vector<MetricSummary>& summaries) {
  std::string items;
  for (const MetricSummary& metric : summaries) {
    items +=
        Field(EscapeMarkdown(metric.name),
              absl::StrFormat("%.2f ± %.2f %s over %d episodes", metric.mean,
                              metric.ci95, metric.unit, metric.episodes));
  }
  return Section("Results", items);
}

std::string CurvesText(const RunRecord& run,
                       const std::vector<StepMetric>& points) {
  Grid validation = {{"metric", "step", "value", "weights"}};
  std::map<std::string, std::pair<StepMetric, StepMetric>> ends;
  for (const StepMetric& point : points) {
    if (point.name.starts_with("val/")) {
      validation.push_back({point.name, absl::StrCat(point.step),
                            absl::StrCat(point.value),
                            point.step == run.selected_step ? "selected" : ""});
    } else {
      ends.try_emplace(point.name, point, point).first->second.second = point;
    }
  }
  Grid training = {{"metric", "first step", "value", "last step", "value"}};
  for (const auto& [name, curve] : ends) {
    const auto& [first, last] = curve;
    training.push_back({name, absl::StrCat(first.step),
                        absl::StrCat(first.value), absl::StrCat(last.step),
                        absl::StrCat(last.value)});
  }
  return Section("Training", training) + Section("Validation", validation);
}

std::string CellsText(const std::vector<CellRecord>& cells) {
  Grid grid = {{"experiment", "cell", "scale", "variant", "seed", "status"}};
  for (const CellRecord& cell : cells) {
    grid.push_back({cell.experiment, cell.row_label + " / " + cell.column_label,
                    cell.scale, cell.variant, absl::StrCat(cell.seed),
                    std::string(cell.stale ? "stale" : Name(cell.status))});
  }
  return Section("Cells that use it", grid);
}

std::string AttemptsText(const std::vector<Attempt>& attempts) {
  std::string text;
  int number = 0;
  for (const auto& [started_at, resumed_step, origin] : attempts) {
    text += Section(
        absl::StrCat("Attempt ", ++number),
        absl::StrCat(
            Field("Started",
                  absl::StrCat(started_at, ", from step ", resumed_step)),
            Field("Commit",
                  origin.commit + (origin.dirty ? " (dirty)" : " (clean)")),
            Field("Host", origin.host),
            Field("Device",
                  absl::StrCat(origin.device, ", ", origin.device_name, ", ",
                               origin.instruction_set)),
            Field("Threads", absl::StrCat(origin.threads)),
            Field("Libraries", absl::StrJoin(origin.library_versions, ", ",
                                             absl::PairFormatter(" ")))));
  }
  return text;
}

}  // namespace

absl::StatusOr<std::string> RunText(const Tracker& tracker,
                                    const RunRecord& run) {
  FSL_ASSIGN_OR_RETURN(const auto chain, tracker.ReadLineage(run));
  FSL_ASSIGN_OR_RETURN(const auto summaries, tracker.Summaries(run.id));
  FSL_ASSIGN_OR_RETURN(const auto points, tracker.StepMetrics(run.id));
  FSL_ASSIGN_OR_RETURN(const auto cells, tracker.CellsUsing(run.id));
  FSL_ASSIGN_OR_RETURN(const auto attempts, tracker.Attempts(run.id));
  const Store store = Store::Beside(tracker.path());
  FSL_ASSIGN_OR_RETURN(const auto labels, tracker.LabelsOf(run.id));
  const std::string checkpoint = CheckpointText(chain, store);
  return absl::StrCat(
      RunFacts(run, store), Field("Name", labels.name),
      Field("Tags", absl::StrJoin(labels.tags, ", ")),
      checkpoint.empty() ? "" : "- Checkpoint: " + checkpoint + "\n",
      ResultsText(summaries), ChainText(chain, store), CurvesText(run, points),
      CellsText(cells), AttemptsText(attempts),
      Section("Config", CodeBlock(run.config)));
}

std::string RunLines(const Lineage& runs,
                     const std::vector<MetricSummary>& metrics) {
  std::string text;
  for (const RunRecord& run : runs)
    absl::StrAppendFormat(&text, "%-8s  %s  %s\n", Name(run.stage), run.id,
                          run.summary);
  for (const MetricSummary& metric : metrics) {
    absl::StrAppendFormat(&text, "%s: %.2f ± %.2f %s over %d episodes of %s\n",
                          metric.name, metric.mean, metric.ci95, metric.unit,
                          metric.episodes, runs.back().dataset);
  }
  if (runs.back().may_have_seen_test_classes)
    absl::StrAppend(&text, "It ", kSeenMark, ".\n");
  return text;
}

}  // namespace fsl
