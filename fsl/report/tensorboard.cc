#include "fsl/report/tensorboard.h"

#include <algorithm>
#include <bit>

#include "absl/crc/crc32c.h"
#include "absl/strings/str_replace.h"
#include "absl/time/time.h"
#include "fsl/analysis/lineage.h"
#include "fsl/base/files.h"
#include "fsl/base/status.h"
#include "fsl/report/event.pb.h"

namespace fsl {
namespace {

using tensorboard::Event;

constexpr char kEventsFile[] = "events.out.tfevents.0.fsl";

std::string BytesOf(auto number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

// As a TFRecord.
std::string Framed(const Event& event) {
  const auto checked = [](const std::string& part) {
    return part +
           BytesOf(
               std::rotr(static_cast<uint32_t>(absl::ComputeCrc32c(part)), 15) +
               0xa282ead8U);
  };
  const std::string body = event.SerializeAsString();
  return checked(BytesOf(uint64_t{body.size()})) + checked(body);
}

absl::StatusOr<std::string> EventsOf(const Tracker& tracker,
                                     const RunRecord& run) {
  constexpr int kStringType = 7;
  absl::Time started;
  absl::ParseTime(absl::RFC3339_sec, run.started_at, &started, nullptr);
  Event event;
  event.set_wall_time(absl::ToUnixSeconds(started));
  event.set_file_version("brain.Event:2");
  std::string file = Framed(event);
  event.clear_file_version();

  Event::Value& value = *event.mutable_summary()->add_value();
  value.set_tag("config");
  value.mutable_metadata()->mutable_plugin()->set_name("text");
  value.mutable_text()->set_type(kStringType);
  value.mutable_text()->add_strings(
      "    " + absl::StrReplaceAll(run.config, {{"\n", "\n    "}}));
  file += Framed(event);

  FSL_ASSIGN_OR_RETURN(auto points, tracker.StepMetrics(run.id));
  FSL_ASSIGN_OR_RETURN(const auto results, tracker.Summaries(run.id));
  for (const MetricSummary& result : results)
    points.push_back({0, "eval/" + result.name, result.mean});
  value.Clear();
  for (const auto& [step, name, number] : points) {
    event.set_step(step);
    value.set_tag(name);
    value.set_number(static_cast<float>(number));
    file += Framed(event);
  }
  return file;
}

}  // namespace

absl::StatusOr<int> ExportToTensorBoard(const Tracker& tracker,
                                        std::span<const std::string> runs,
                                        const std::filesystem::path& folder) {
  std::vector<std::string> wanted(runs.begin(), runs.end());
  if (wanted.empty()) {
    FSL_ASSIGN_OR_RETURN(const QueryResult all,
                         tracker.Query("SELECT id FROM runs"));
    for (const auto& row : all.rows)
      wanted.push_back(std::get<std::string>(row[0]));
  }
  std::map<std::string, RunRecord> chosen;
  for (const std::string& given : wanted) {
    FSL_ASSIGN_OR_RETURN(const Lineage lineage, ResolveLineage(tracker, given));
    for (const RunRecord& run : lineage) chosen[run.id] = run;
  }
  // An earlier export may have had another name for a run.
  std::error_code absent;
  for (const auto& entry :
       std::filesystem::directory_iterator(folder, absent)) {
    const std::string name = entry.path().filename();
    if (chosen.contains(name.substr(name.rfind(' ') + 1)) &&
        std::filesystem::remove(entry.path() / kEventsFile, absent))
      std::filesystem::remove(entry.path(), absent);
  }
  for (const auto& [id, run] : chosen) {
    FSL_ASSIGN_OR_RETURN(const auto labels, tracker.LabelsOf(id));
    std::string name = absl::StrCat(
        Name(run.stage), " ",
        (labels.name.empty() ? run.summary : labels.name).substr(0, 150), " ",
        id);
    std::ranges::replace(name, '/', '_');
    FSL_ASSIGN_OR_RETURN(const std::string events, EventsOf(tracker, run));
    FSL_RETURN_IF_ERROR(
        WriteFileAtomically(folder / name / kEventsFile, {events}));
  }
  return chosen.size();
}

}  // namespace fsl
