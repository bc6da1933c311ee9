#include "fsl/report/differences.h"

#include <array>
#include <format>

#include "absl/strings/str_join.h"
#include "fsl/base/status.h"
#include "fsl/config/fields.h"

namespace fsl {
namespace {

using Facts = std::map<std::string, std::string>;

// What the database holds of one stage.
struct Side {
  Facts config, data, code, machine, results;
  std::vector<StepMetric> curves;
  std::vector<EpisodeMetric> episodes;
};

// A resumed run may have had several.
void AddValue(const std::string& value, std::string& values) {
  if (values.empty()) {
    values = value;
  } else if (values != value && !values.ends_with(", then " + value)) {
    values += ", then " + value;
  }
}

absl::StatusOr<Side> ReadSide(const Tracker& tracker, const RunRecord& run) {
  Side side;
  RunConfig config = StoredConfig(run);
  config.clear_dataset();
  side.config = SetFields(config);
  side.data = {{"name", run.dataset},
               {"fingerprint", run.data_fingerprint.substr(0, 12)}};
  if (run.may_have_seen_test_classes) side.data[kSeenMark] = "yes";
  FSL_ASSIGN_OR_RETURN(const auto attempts, tracker.Attempts(run.id));
  for (const auto& [started_at, resumed_step, origin] : attempts) {
    if (resumed_step == 0) side.code = side.machine = {};
    AddValue(origin.commit.substr(0, 12) + (origin.dirty ? " (dirty)" : ""),
             side.code["commit"]);
    for (const auto& [library, version] : origin.library_versions)
      AddValue(version, side.code[library]);
    AddValue(origin.host, side.machine["host"]);
    AddValue(origin.device, side.machine["device"]);
    AddValue(origin.device_name, side.machine["processor"]);
    AddValue(origin.instruction_set, side.machine["instruction set"]);
    AddValue(absl::StrCat(origin.threads), side.machine["threads"]);
  }
  side.code["numerics version"] = absl::StrCat(run.numerics_version);
  side.results = {{"status", std::string(Name(run.status))},
                  {"weights", run.weights_hash.substr(0, 12)},
                  {"selected step", absl::StrCat(run.selected_step)}};
  FSL_ASSIGN_OR_RETURN(side.curves, tracker.StepMetrics(run.id));
  FSL_ASSIGN_OR_RETURN(side.episodes, tracker.EpisodeMetrics(run.id));
  FSL_ASSIGN_OR_RETURN(const auto summaries, tracker.Summaries(run.id));
  for (const MetricSummary& metric : summaries) {
    side.results[metric.name] =
        std::format("{:.2f} ± {:.2f}", metric.mean, metric.ci95);
  }
  return side;
}

// Where the two losses, and each metric's episodes, first part.
void AddFirstDifferences(Side& a, Side& b) {
  std::map<int64_t, double> losses;
  for (const StepMetric& point : a.curves) {
    if (point.name == "loss/total") losses[point.step] = point.value;
  }
  const auto add = [&](const std::string& name, double x, double y) {
    a.results[name] = std::format("{}", x);
    b.results[name] = std::format("{}", y);
  };
  for (const auto& [step, name, value] : b.curves) {
    if (name != "loss/total" || !losses.contains(step) || losses[step] == value)
      continue;
    add(absl::StrCat("loss, first at step ", step), losses[step], value);
    break;
  }
  for (const EpisodeMetric& x : a.episodes) {
    for (const EpisodeMetric& y : b.episodes) {
      const auto [i, j] = std::ranges::mismatch(x.values, y.values);
      if (x.name != y.name || i == x.values.end() || j == y.values.end())
        continue;
      add(absl::StrCat(x.name, ", first in episode ", i - x.values.begin()), *i,
          *j);
    }
  }
}

// A fact that differs alike in several stages gets one line.
class Collector {
 public:
  void Add(Stage stage, Facts a, Facts b) {
    for (const auto& [name, value] : a) b.try_emplace(name);
    for (const auto& [name, value] : b) {
      if (a[name] != value)
        stages_[{name, a[name], value}].push_back(Name(stage));
    }
  }

  std::vector<Line> Lines() const {
    std::vector<Line> lines;
    for (const auto& [fact, stages] : stages_) {
      const auto& [name, a, b] = fact;
      lines.push_back({{absl::StrJoin(stages, ", ") + ": " + name},
                       {a.empty() ? "-" : a},
                       {b.empty() ? "-" : b}});
    }
    return lines;
  }

 private:
  std::map<std::array<std::string, 3>, std::vector<std::string_view>> stages_;
};

}  // namespace

absl::StatusOr<Differences> FindDifferences(const Tracker& first_tracker,
                                            const Lineage& first,
                                            const Tracker& second_tracker,
                                            const Lineage& second) {
  Collector config, data, code, machine, results;
  for (const Stage stage : {Stage::kPretrain, Stage::kTrain, Stage::kEval}) {
    const RunRecord *x = FindStage(first, stage), *y = FindStage(second, stage);
    if (x == nullptr || y == nullptr) {
      config.Add(stage, {{"run", x != nullptr ? x->id : ""}},
                 {{"run", y != nullptr ? y->id : ""}});
      continue;
    }
    FSL_ASSIGN_OR_RETURN(Side a, ReadSide(first_tracker, *x));
    FSL_ASSIGN_OR_RETURN(Side b, ReadSide(second_tracker, *y));
    AddFirstDifferences(a, b);
    config.Add(stage, a.config, b.config);
    data.Add(stage, a.data, b.data);
    code.Add(stage, a.code, b.code);
    machine.Add(stage, a.machine, b.machine);
    results.Add(stage, a.results, b.results);
  }
  return Differences{config.Lines(), data.Lines(), code.Lines(),
                     machine.Lines(), results.Lines()};
}

Document DifferencesDocument(const Differences& differences,
                             const std::string& first,
                             const std::string& second) {
  Document document;
  std::vector<std::string> same;
  for (const auto& [part, lines] : {std::pair("config", differences.config),
                                    {"data", differences.data},
                                    {"code", differences.code},
                                    {"machine", differences.machine},
                                    {"results", differences.results}}) {
    if (lines.empty()) {
      same.emplace_back(part);
    } else {
      document.emplace_back(Tabular{
          {{absl::StrCat("Other ", part)}, {first}, {second}}, {{"", lines}}});
    }
  }
  if (!same.empty())
    document.emplace_back(Say("The same: ", absl::StrJoin(same, ", "), "."));
  return document;
}

}  // namespace fsl
