#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "experiments/embedded.h"
#include "fsl/backbones/backbones.h"
#include "fsl/base/status.h"
#include "fsl/objectives/objectives.h"
#include "tools/commands/commands.h"

namespace fsl {
namespace {

std::string MethodsTable() {
  std::string text =
      "| Setting | Kind | Method | Traits |\n|---|---|---|---|\n";
  const auto add =
      [&](const char* setting, const auto& entry,
          std::initializer_list<std::pair<bool, const char*>> traits) {
        std::vector<const char*> held;
        for (const auto& [holds, name] : traits) {
          if (holds) held.push_back(name);
        }
        absl::StrAppend(&text, "| ", setting, " | `", entry.kind, "` | ",
                        entry.about, " | ", absl::StrJoin(held, ", "), " |\n");
      };
  for (const auto& [kind, e] : RegisteredLearner::All()) {
    add("learner", e,
        {{e.transductive, "transductive"},
         {!e.trains, "no training"},
         {e.base_classes != LearnerEntry::kNothing, "base classes"},
         {e.has_inner_loop, "inner loop"},
         {e.conditions_backbone, "hook"},
         {e.spatial, "spatial"},
         {e.tied_to_ways && !e.fixed_ways, "tied to N"},
         {e.fixed_ways, "fixed N"}});
  }
  for (const auto& [kind, e] : RegisteredObjective::All())
    add("objective", e, {{e.hooks_blocks, "hook"}});
  for (const auto& [kind, e] : RegisteredPretraining::All())
    add("pre-training", e, {{e.hooks_blocks, "hook"}});
  return text;
}

absl::Status ListMain(std::span<const std::string> wanted) {
  if (wanted.size() == 1 && wanted[0] == "methods")
    return Print(MethodsTable());
  std::vector<std::pair<std::string, std::string>> parts;
  const auto add = [&](const char* part, std::string_view name,
                       std::string_view about) {
    if (parts.empty() || parts.back().first != part)
      parts.emplace_back(part, "");
    absl::StrAppendFormat(&parts.back().second, "  %-20s %s\n", name, about);
  };
  FSL_ASSIGN_OR_RETURN(const auto experiments, FindExperiments(TableNames()));
  for (const Experiment& each : experiments)
    add("tables", each.name, each.table.title());
  add("tables", kEverything, "All tables and figures of both papers");
  for (const auto& [kind, entry] : RegisteredLearner::All())
    add("learners", kind, entry.about);
  for (const auto& [kind, entry] : RegisteredObjective::All())
    add("objectives", kind, entry.about);
  for (const auto& [kind, entry] : RegisteredPretraining::All())
    add("pretrainings", kind, entry.about);
  for (int kind = 0; kind < std::ssize(kBackbones); ++kind)
    add("backbones", BackboneConfig::Kind_Name(kind), kBackbones[kind].about);
  for (const auto& preset : experiments[0].presets.preset())
    add("presets", preset.name(), preset.about());

  std::string text;
  size_t found = 0;
  for (const auto& [part, lines] : parts) {
    const size_t count = std::ranges::count(wanted, part);
    found += count;
    if (wanted.empty() || count > 0)
      absl::StrAppend(&text, text.empty() ? "" : "\n", part, "\n", lines);
  }
  if (found == wanted.size()) return Print(text);
  return InputError(
      "there are tables, learners, objectives, pretrainings, backbones and "
      "presets to list, or methods alone.");
}

}  // namespace

Command ListCommand() {
  return {
      .name = "list",
      .arguments = "[PART...]",
      .help =
          R"(Lists the tables, learners, objectives, pretrainings, backbones and presets.
`fsl list methods` gives the middle three as one Markdown table, with their traits.

  fsl list
  fsl list learners presets)",
      .run = ListMain,
      .takes_more = true,
  };
}

}  // namespace fsl
