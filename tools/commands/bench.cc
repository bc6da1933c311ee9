#include "fsl/cost/bench.h"

#include <iostream>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "fsl/base/status.h"
#include "fsl/config/fields.h"
#include "fsl/config/text.h"
#include "fsl/plan/checks.h"
#include "fsl/plan/stages.h"
#include "fsl/run/machine.h"
#include "nlohmann/json.hpp"
#include "tools/cli/shared_flags.h"
#include "tools/commands/commands.h"

DEFINE_double(seconds, 3,
              "How long to go on with each workload, once it is warm.");
DEFINE_string(precision, "", "float32 or bfloat16; by default both.");
DEFINE_bool(paper_sizes, false,
            "Take the papers' image sizes, queries and inner steps.");

namespace fsl {
namespace {

using nlohmann::json;

std::string PrecisionOf(const Workload& workload) {
  return absl::AsciiStrToLower(
      BackboneConfig::Precision_Name(workload.config.backbone().precision()));
}

absl::StatusOr<std::vector<Workload>> Chosen() {
  std::vector<Workload> chosen = Workloads(FLAGS_paper_sizes);
  std::erase_if(chosen, [](const Workload& workload) {
    return !absl::StrContains("^" + workload.name + "$", FLAGS_only) ||
           (!FLAGS_precision.empty() &&
            !absl::EqualsIgnoreCase(PrecisionOf(workload), FLAGS_precision));
  });
  RunConfig overrides;
  FSL_RETURN_IF_ERROR(ParseText(FLAGS_set, "--set", overrides));
  for (Workload& workload : chosen) {
    Override(overrides, workload.config);
    FSL_RETURN_IF_ERROR(CheckConfig(workload.config));
    workload.config = Effective(workload.config);
  }
  if (!chosen.empty()) return chosen;
  std::string names;
  for (const Workload& workload : Workloads(false)) {
    absl::StrAppend(&names, "\n  ", workload.name, ", ", PrecisionOf(workload));
  }
  return InputError("--only and --precision leave no workload. There are:",
                    names);
}

// What another program needs to do the same work.
json Shape(const Workload& workload) {
  const RunConfig& c = workload.config;
  const int models = TrainingDemand(c).models;
  const bool has_views = SetFields(c).contains("objective.llc.views");
  return {{"size", c.input().size()},
          {"shots", c.episode().shots()},
          {"queries", c.episode().queries()},
          {"views", has_views ? models : 1},
          {"inner_steps",
           c.learner().has_inner_loop() ? c.learner().inner_loop().steps() : 0},
          {"episodes", workload.kind == Workload::kTest ? c.eval().episodes()
                       : has_views                      ? 1
                                                        : models}};
}

absl::Status BenchMain(std::span<const std::string> /*arguments*/) {
  if (!(FLAGS_seconds >= 0 && FLAGS_seconds <= 3600)) {
    return InputError("--seconds must be from 0 to 3600.");
  }
  FSL_ASSIGN_OR_RETURN(const auto workloads, Chosen());
  FSL_ASSIGN_OR_RETURN(const Provenance machine,
                       SetUpMachine(FLAGS_device, FLAGS_threads));
  const double peak = PeakRate(machine.device);
  // Beside JSON, the table is the progress.
  std::ostream& table = FLAGS_json ? std::cerr : std::cout;
  table << absl::StreamFormat(
      "%s, %d threads, peak %.0f GFLOP/s in float32\n\n%-24s%-10s%16s%15s\n",
      machine.device_name, machine.threads, peak / 1e9, "Workload", "Precision",
      "Seconds a step", "Share of peak");
  json rows = json::array();
  for (const Workload& workload : workloads) {
    FSL_ASSIGN_OR_RETURN(const Speed speed,
                         TimeWorkload(workload, machine.device, FLAGS_seconds));
    const double share = speed.operations / speed.seconds_per_step / peak;
    table << absl::StreamFormat(
                 "%-24s%-10s%16.3g%15s", workload.name, PrecisionOf(workload),
                 speed.seconds_per_step,
                 share > 0 ? absl::StrFormat("%.0f%%", 100 * share) : "")
          << '\n'
          << std::flush;
    rows.push_back({{"name", workload.name},
                    {"precision", PrecisionOf(workload)},
                    {"seconds_per_step", speed.seconds_per_step},
                    {"estimated_seconds", speed.estimate.seconds},
                    {"estimated_gigabytes", speed.estimate.bytes / 1e9},
                    {"gflop", speed.operations / 1e9},
                    {"peak_gflops", peak / 1e9},
                    {"device", machine.device},
                    {"device_name", machine.device_name},
                    {"threads", machine.threads},
                    {"shape", Shape(workload)}});
  }
  if (FLAGS_json) std::cout << rows.dump(2) << "\n";
  return absl::OkStatus();
}

}  // namespace

Command BenchCommand() {
  return {.name = "bench",
          .help = R"(Times whole training steps on made-up images.
The workloads are llc_conv4_first_order, llc_conv4_second_order, llc_resnet12,
mlmt_wrn, pretrain_conv4, metaoptnet_head, eval_protonet, eval_maml and tracking.
The share of peak counts convolutions as direct ones, so it can pass 100%.

  fsl bench
  fsl bench --only=llc_conv4 --precision=float32 --json)",
          .flags = {"only", "precision", "paper_sizes", "set", "seconds",
                    "json", "device", "threads"},
          .run = BenchMain};
}

}  // namespace fsl
