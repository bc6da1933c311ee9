#include "fsl/report/tuning_document.h"

#include <set>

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

std::string Decided(const Contrast& c, const Sensitivity& found) {
  std::string text = absl::StrFormat(
      "on the validation classes, %s gains %+.2f in %s over %s, and %s.",
      c.first, found.gain, c.metric, c.second,
      !found.turns.empty() ? "the sign turns at " + Turns(found)
      : found.gain == 0    ? "the two tie for all candidates"
                           : "the sign is the same for all candidates");
  if (!found.untried.empty())
    absl::StrAppend(&text, " ", c.first, " did not try ",
                    absl::StrJoin(found.untried, " or "), ".");
  return text;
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
  std::vector<std::string> sides, comparisons;
  for (const Finding& finding : findings) {
    const std::string in = finding.column + ": ";
    for (const Contrast& c : finding.contrasts) {
      if (!c.effect) continue;
      if (c.first_choice.trials + c.second_choice.trials > 0) {
        sides.push_back(in + Took(c.first, c.first_choice));
        sides.push_back(in + Took(c.second, c.second_choice));
      }
      if (c.first_untrained > 0)
        sides.push_back(absl::StrCat(
            in, c.first, " kept its starting weights in ", c.first_untrained,
            " of the seeds, as training did not improve on them."));
      if (c.sensitivity) comparisons.push_back(in + Decided(c, *c.sensitivity));
    }
  }
  Items remarks;
  std::set<std::string> said;
  for (const auto& part : {sides, comparisons}) {
    for (const std::string& remark : part)
      if (said.insert(remark).second) remarks.items.push_back(remark);
  }
  return remarks;
}

std::string Turns(const Sensitivity& sensitivity) {
  std::string text, constant;
  for (const Sensitivity::Turn& turn : sensitivity.turns) {
    if (!text.empty() && turn.constant == constant)
      text += " or ";
    else
      absl::StrAppend(&text, text.empty() ? "" : "; ", turn.constant, " = ");
    absl::StrAppend(
        &text, turn.candidate,
        turn.gain ? absl::StrFormat(" (%+.2f)", *turn.gain) : " (failed)");
    constant = turn.constant;
  }
  return text;
}

}  // namespace fsl
