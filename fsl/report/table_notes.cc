#include "fsl/report/table_notes.h"

#include <map>
#include <set>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "fsl/analysis/claims.h"
#include "fsl/base/process.h"
#include "fsl/config/backbone_name.h"
#include "fsl/report/findings_document.h"
#include "fsl/report/table_figures.h"

namespace fsl {
namespace {

using Records = std::vector<CellRecord>;
using Texts = std::vector<std::string>;

void AddOnce(const std::string& text, Texts& texts) {
  if (!absl::c_contains(texts, text)) texts.push_back(text);
}

// One of every cell's lists, joined in the table's order.
Records Gather(const MeasuredTable& table, Records MeasuredCell::* list) {
  Records records;
  for (const MeasuredRow& row : table.rows) {
    for (const MeasuredCell& cell : row.cells) {
      records.insert(records.end(), (cell.*list).begin(), (cell.*list).end());
    }
  }
  return records;
}

// As `fsl data list` prints it; both halves of TRAIN+TEST.
std::string ShortFingerprint(std::string_view fingerprint) {
  return absl::StrJoin(absl::StrSplit(fingerprint, '+'), "+",
                       [](std::string* out, std::string_view part) {
                         out->append(part.substr(0, 12));
                       });
}

std::set<std::string> DataItems(const MeasuredTable& table) {
  const std::set<std::string> fingerprints(
      table.selection.data_fingerprints.begin(),
      table.selection.data_fingerprints.end());
  if (fingerprints.empty()) return {"Data: missing"};
  std::set<std::string> items;
  for (const std::string& fingerprint : fingerprints) {
    std::set<std::string> names, columns;
    for (const auto list : {&MeasuredCell::done, &MeasuredCell::unfinished}) {
      for (const CellRecord& record : Gather(table, list)) {
        if (record.data_fingerprint != fingerprint) continue;
        names.insert(record.dataset + ", ");
        columns.insert(record.column_label);
      }
    }
    items.insert(absl::StrCat("Data: ", absl::StrJoin(names, ""),
                              "fingerprint ", ShortFingerprint(fingerprint),
                              fingerprints.size() > 1 && !columns.empty()
                                  ? ", in " + absl::StrJoin(columns, "; ")
                                  : ""));
  }
  return items;
}

std::string Labels(const Records& records, const TableSelection& selection) {
  return absl::StrJoin(
      records, "; ", [&](std::string* out, const CellRecord& record) {
        absl::StrAppend(out, LabelAsRun(record.row_label, record.backbone),
                        " / ", record.column_label);
        if (selection.seeds.size() > 1) {
          absl::StrAppend(out, " (seed ", record.seed, ")");
        }
      });
}

}  // namespace

std::string VariantSuffix(const TableSelection& selection) {
  return selection.variant.empty() ? "" : ", with --set";
}

Items TableFacts(const MeasuredTable& table) {
  const TableSelection& selection = table.selection;
  Texts items = {absl::StrCat("Scale: ", selection.scale, "; numerics version ",
                              selection.numerics_version)};
  absl::c_copy(DataItems(table), std::back_inserter(items));
  Texts backbones;
  for (const CellRecord& record : Gather(table, &MeasuredCell::done)) {
    if (!record.backbone.empty()) AddOnce(record.backbone, backbones);
  }
  if (!backbones.empty())
    items.push_back("Backbone that ran: " + absl::StrJoin(backbones, ", "));
  if (!selection.variant.empty()) {
    items.push_back("Variant: " + selection.variant);
    items.emplace_back(
        "The labels and the published figures do not reflect the variant");
  }
  items.push_back(
      selection.seeds.size() == 1
          ? absl::StrCat("Training seed: ", selection.seeds.front(),
                         " (n=1, so the spread over seeds is unknown)")
          : absl::StrCat(
                "Training seeds: ", absl::StrJoin(selection.seeds, ", "),
                " (a figure is the mean of n seeds; sd is their spread)"));
  std::set<int64_t> episodes;
  for (const MeasuredRow& row : table.rows) {
    for (const MeasuredCell& cell : row.cells) {
      for (const auto& [name, metric] : cell.metrics) {
        episodes.insert(metric.by_episode.size());
      }
    }
  }
  items.push_back(
      absl::StrCat(table.definition.quantity(), ", mean ± 95% interval over ",
                   absl::StrJoin(episodes, " or "), episodes.empty() ? "" : " ",
                   table.definition.samples()));
  return {items};
}

void AddProblems(const MeasuredTable& table, Document& document) {
  std::map<std::pair<CellStatus, std::string>, Records> groups;
  for (const CellRecord& record : Gather(table, &MeasuredCell::unfinished)) {
    groups[{record.status, record.message}].push_back(record);
  }
  for (const auto& [cause, records] : groups) {
    const auto& [status, message] = cause;
    const bool failed = status == CellStatus::kFailed;
    // Missing data is the same news for any number of cells.
    document.emplace_back(!failed && groups.size() == 1
                              ? Say("Missing:")
                              : Say(failed ? "Failed: " : "Missing: ",
                                    Labels(records, table.selection)));
    if (!message.empty()) document.emplace_back(Code{message});
  }
  if (std::ranges::any_of(table.rows, [](const MeasuredRow& row) {
        return std::ranges::any_of(row.cells,
                                   &MeasuredCell::MayHaveSeenTestClasses);
      })) {
    document.emplace_back(
        Say("A figure that ", kSeenMark,
            " comes from weights that were trained on unknown classes, or on "
            "classes named as test classes are. It may be too high, and is "
            "never judged against a figure without that mark."));
  }
}

void AddTransduction(const MeasuredTable& table, Document& document) {
  if (std::ranges::none_of(table.rows, [](const MeasuredRow& row) {
        return std::ranges::any_of(row.cells, &MeasuredCell::IsTransductive);
      }))
    return;
  document.emplace_back(
      Say("A transductive row sees all of an episode's queries at once. Its "
          "accuracy_uneven is on some of them, with uneven classes."));
}

void AddStale(const MeasuredTable& whole, Document& document) {
  const Records left_out = Gather(whole, &MeasuredCell::left_out);
  if (left_out.empty()) return;
  document.emplace_back(
      Say("Left out as stale, since their config, data or starting weights "
          "have changed. Run them again: ",
          Labels(left_out, whole.selection)));
}

void AddOrigins(const MeasuredTable& table, Document& document) {
  Texts origins, departures;
  for (const MeasuredRow& row : table.rows) {
    Texts starts;
    for (const MeasuredCell& cell : row.cells) {
      for (const Result& result : cell.results) {
        const RunRecord* start = FindStage(result.lineage, Stage::kPretrain);
        AddOnce(start != nullptr ? start->summary : "random weights", starts);
        for (const RunRecord& run : result.lineage) {
          for (const std::string& departure : run.departures)
            AddOnce("Departure from the recipe: " + departure, departures);
        }
      }
    }
    if (starts.empty() || row.IsImported() || !table.definition.names_starts())
      continue;
    origins.push_back(row.LabelAsRun() +
                      " starts from: " + absl::StrJoin(starts, "; "));
  }
  for (const Texts& items : {origins, departures}) {
    if (!items.empty()) document.emplace_back(Items{items});
  }
}

void AddBenchmarkNotes(const MeasuredTable& table, Document& document) {
  std::set<std::string> replaced, others, unconfirmed;
  for (const MeasuredRow& row : table.rows) {
    for (int i = 0; i < table.definition.column_size(); ++i) {
      const std::string& benchmark =
          BenchmarkOf(table.definition, table.definition.column(i));
      for (const CellRecord& record : row.cells[i].done) {
        if (benchmark.empty() || record.benchmark == benchmark) continue;
        if (record.dataset == benchmark) {
          unconfirmed.insert(benchmark);
        } else {
          replaced.insert(benchmark);
          others.insert(record.dataset);
        }
      }
    }
  }
  if (!others.empty()) {
    document.emplace_back(Say("The published figures are for other data: ",
                              absl::StrJoin(replaced, ", "),
                              ". These runs used ", absl::StrJoin(others, ", "),
                              "."));
  }
  if (!unconfirmed.empty()) {
    document.emplace_back(
        Say("The import did not recognise the classes of ",
            absl::StrJoin(unconfirmed, " or "),
            ", so they and their split may differ from the paper's."));
  }
}

std::string ScaleNote(const TableSelection& selection, const Table& table) {
  if (selection.scale == "paper" || table.sweep()) return "";
  // A table with recipes of its own describes them in its note.
  const bool own_recipes =
      table.has_base() && std::ranges::count(table.base().use(), "scales") == 0;
  if (selection.scale == "small") {
    if (own_recipes) return "";
    return "At small scale, rows fine-tune a small pre-trained "
           "network, and all seeds share it. Compare rows with each "
           "other, not with the published figures; `--scale=paper` follows the "
           "papers' protocol.";
  }
  const std::string run = "    " + RunCommand(selection.experiment, table);
  if (own_recipes && table.claim().empty()) {
    return "**These demo figures say nothing about a method.** Run the table "
           "on real data:\n\n" +
           run + " --dataset=NAME";
  }
  return absl::StrCat(
      "**These demo figures are not the papers' experiment, and say nothing "
      "about their claims.** "
      "Rows train a tiny network for seconds on generated images. See our "
      "results on real data, or run the real experiment:\n\n"
      "    tools/bazel run //tools:fsl -- report "
      "--db=results/published.db\n"
      "    tools/bazel run //tools:fsl -- data import PATH "
      "--name=mini_imagenet\n",
      run, " --scale=small  # Conv4; hours on a CPU\n", run,
      " --scale=paper  # far beyond a CPU; see --dry_run");
}

void AddNote(std::string_view markdown, Document& document) {
  for (const std::string_view part :
       absl::StrSplit(markdown, "\n\n", absl::SkipWhitespace())) {
    if (part.starts_with("    ")) {
      document.emplace_back(
          Code{absl::StrReplaceAll(part.substr(4), {{"\n    ", "\n"}}), false});
    } else {
      document.emplace_back(Note{absl::StrReplaceAll(part, {{"\n", " "}})});
    }
  }
}

std::string RunCommand(const std::string& experiment, const Table& table) {
  if (table.has_given_as()) return "fsl run " + ShellWord(table.given_as());
  return "tools/bazel run " + ShellWord("//experiments:" + experiment) + " --";
}

}  // namespace fsl
