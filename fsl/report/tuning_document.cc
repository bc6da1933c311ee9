#include "fsl/report/tuning_document.h"

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "fsl/base/cell_label.h"

namespace fsl {
namespace {

Entry Score(const TrialResult& trial, Mark mark) {
  if (!trial.message.empty()) return {"failed", Mark::kFailed};
  if (!trial.means.contains("accuracy")) return {"deleted", Mark::kMissing};
  return {absl::StrFormat("%.2f", trial.means.at("accuracy")), mark};
}

std::string Took(const std::string& side, const Choice& choice) {
  if (choice.trials == 0) return side + " has no open constant.";
  return absl::StrCat(side, " takes ", choice.values, ", from ", choice.trials,
                      " trials.");
}

std::vector<std::string> Sentences(const Contrast& c) {
  std::vector<std::string> said;
  if (c.first_choice.trials + c.second_choice.trials > 0)
    said = {Took(c.first, c.first_choice), Took(c.second, c.second_choice)};
  if (const std::optional<Sensitivity>& found = c.sensitivity) {
    said.push_back(absl::StrFormat(
        "On the validation classes the gain is %+.2f, and %s.", found->gain,
        !found->turns.empty() ? "its sign turns at " + Turns(*found)
        : found->gain == 0    ? "the two tie for all candidates"
                              : "has that sign for all candidates"));
    if (!found->untried.empty())
      said.push_back(absl::StrCat(c.first, " did not try ",
                                  absl::StrJoin(found->untried, " or "), "."));
  }
  if (c.first_untrained > 0)
    said.push_back(absl::StrCat(
        c.first, " kept its starting weights in ", c.first_untrained,
        " of the seeds, as training did not improve on them."));
  return said;
}

}  // namespace

Document TrialsDocument(const MeasuredTable& table) {
  Tabular trials{.header = {{"Candidate"}, {"validation accuracy"}, {"chosen"}},
                 .level = 4};
  for (const MeasuredRow& row : table.rows) {
    for (int i = 0; i < table.definition.column_size(); ++i) {
      if (row.cells[i].trials.empty()) continue;
      trials.sections.push_back(
          {CellLabel(row.LabelAsRun(), table.definition.column(i).label())});
      for (const TrialResult& trial : row.cells[i].trials)
        trials.sections.back().lines.push_back(
            {{trial.constant + " = " + trial.candidate},
             Score(trial, table.demo ? Mark::kDemo : Mark::kMeasured),
             {trial.chosen ? "yes" : ""}});
    }
  }
  if (trials.sections.empty()) return {};
  return {Heading{3, "Trials of the open constants"},
          Say("They are chosen in turn, with seed 0, so a constant's first "
              "candidate repeats the best trial before it."),
          trials};
}

Items TuningRemarks(std::span<const Finding> findings) {
  Items remarks;
  for (const Finding& finding : findings) {
    for (const Contrast& c : finding.contrasts) {
      if (const auto said = Sentences(c); c.effect && !said.empty())
        remarks.items.push_back(absl::StrCat(finding.claim, " (",
                                             finding.column,
                                             "): ", absl::StrJoin(said, " ")));
    }
  }
  return remarks;
}

std::string Turns(const Sensitivity& sensitivity) {
  return absl::StrJoin(
      sensitivity.turns, ", ",
      [](std::string* out, const Sensitivity::Turn& turn) {
        absl::StrAppend(
            out, turn.constant, " = ", turn.candidate,
            turn.gain ? absl::StrFormat(" (%+.2f)", *turn.gain) : " (failed)");
      });
}

}  // namespace fsl
