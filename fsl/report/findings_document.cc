#include "fsl/report/findings_document.h"

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "fsl/config/backbone_name.h"
#include "fsl/report/tuning_document.h"

namespace fsl {
namespace {

// Such as "LLC − MAML > 0".
std::string Claimed(const Contrast& contrast) {
  const char* unit = contrast.relative ? "%" : "";
  std::string text = LabelAsRun(contrast.first, contrast.first_backbone) +
                     " − " +
                     LabelAsRun(contrast.second, contrast.second_backbone);
  if (contrast.above > -kUnbounded)
    absl::StrAppend(&text, " > ", contrast.above, unit);
  if (contrast.below < kUnbounded) {
    absl::StrAppend(&text, contrast.above > -kUnbounded ? " and" : "", " < ",
                    contrast.below, unit);
  }
  return text;
}

std::string Range(const std::set<int64_t>& numbers) {
  if (numbers.size() == 1) return absl::StrCat(*numbers.begin());
  return absl::StrCat(*numbers.begin(), " to ", *numbers.rbegin());
}

// Such as "1-shot, 3 × 600, 98.3%, p = 0.012".
std::string Basis(const Finding& finding) {
  std::set<int64_t> seeds, episodes;
  for (const Contrast& contrast : finding.contrasts) {
    if (!contrast.effect) continue;
    seeds.insert(contrast.effect->seeds);
    episodes.insert(contrast.effect->episodes);
  }
  if (seeds.empty()) return finding.column;
  std::string text =
      absl::StrFormat("%s: %s × %s, %.4g%%", finding.column, Range(seeds),
                      Range(episodes), 100 * (1 - finding.level));
  if (!finding.p) return text;
  return text + (*finding.p < 0.001
                     ? ", p < 0.001"
                     : absl::StrFormat(", p = %.3f", *finding.p));
}

Line ContrastLine(const Contrast& contrast, double level, Mark mark) {
  const char* unit = contrast.relative ? "%" : "";
  const std::optional<Effect>& effect = contrast.effect;
  return {{kDetail + Claimed(contrast)},
          effect ? Entry{absl::StrFormat("%+.2f%s ± %.2f", effect->mean, unit,
                                         effect->HalfWidth(level)),
                         mark}
                 : Entry{"-"},
          {contrast.published
               ? absl::StrFormat("%+.2f%s", *contrast.published, unit)
               : "-",
           Mark::kPublished},
          {effect && effect->seeds > 1
               ? absl::StrFormat("%.2f%s", effect->Detectable(level), unit)
               : "-"}};
}

void AddLines(const Finding& finding, Mark mark, std::vector<Line>& lines) {
  lines.push_back(
      {{Basis(finding)},
       {std::string(Name(finding.verdict)), MarkOf(finding.verdict)},
       {},
       {}});
  std::map<std::string, int> failed;
  for (const Contrast& contrast : finding.contrasts) {
    if (!contrast.effect && contrast.obstacle.empty() &&
        contrast.first_failed + contrast.second_failed == 0)
      continue;
    lines.push_back(ContrastLine(contrast, finding.level, mark));
    if (contrast.may_have_seen_test_classes) {
      lines.push_back({{absl::StrCat(kDetail, kSeenMark)},
                       {contrast.effect ? "both" : "a side"},
                       {},
                       {}});
    }
    if (!contrast.transductive.empty())
      lines.push_back({{absl::StrCat(kDetail, "transductive")},
                       {contrast.transductive},
                       {},
                       {}});
    failed[LabelAsRun(contrast.first, contrast.first_backbone)] =
        contrast.first_failed;
    failed[LabelAsRun(contrast.second, contrast.second_backbone)] =
        contrast.second_failed;
  }
  for (const auto& [side, count] : failed) {
    if (count == 0) continue;
    lines.push_back({{kDetail + ("seeds of " + side)},
                     {absl::StrCat(count, " failed"), Mark::kFailed},
                     {},
                     {}});
  }
}

std::string Title(const Finding& finding) {
  std::set<std::string> metrics;
  for (const Contrast& contrast : finding.contrasts)
    metrics.insert(contrast.metric);
  return absl::StrCat(finding.claim, " (", absl::StrJoin(metrics, ", "),
                      finding.source.empty() ? "" : "; ", finding.source, ")");
}

// Each claim once, with its columns.
std::string Named(std::span<const Finding* const> findings) {
  std::string text;
  for (size_t i = 0; i < findings.size(); ++i) {
    const bool same = i > 0 && findings[i]->claim == findings[i - 1]->claim;
    absl::StrAppend(&text,
                    same    ? ", "
                    : i > 0 ? "); "
                            : "",
                    same ? "" : findings[i]->claim + " (", findings[i]->column);
  }
  return text + ")";
}

Items Remarks(std::span<const Finding> findings) {
  std::vector<const Finding*> not_run;
  std::map<std::string, std::vector<const Finding*>> reasons;
  bool one_seed = false, one_pretraining = false;
  for (const Finding& finding : findings) {
    if (finding.verdict == Verdict::kNotRun) {
      not_run.push_back(&finding);
    } else if (!finding.reason.empty()) {
      reasons[absl::StrCat(finding.p ? "Inconclusive" : "No verdict", ", as ",
                           finding.reason)]
          .push_back(&finding);
    }
    for (const Contrast& contrast : finding.contrasts) {
      one_seed |= contrast.effect && contrast.effect->seeds == 1;
      one_pretraining |= contrast.one_pretraining;
    }
  }
  Items remarks = TuningRemarks(findings);
  for (const auto& [reason, those] : reasons) {
    const bool all = those.size() + not_run.size() == findings.size();
    remarks.items.push_back(reason + (all ? "" : ": " + Named(those)) + ".");
  }
  if (one_seed) {
    remarks.items.emplace_back(
        "With one seed an interval covers episodes only, and is too narrow.");
  }
  if (one_pretraining) {
    remarks.items.emplace_back(
        "All seeds of a side share one pre-training, so the intervals do not "
        "cover another one.");
  }
  if (!not_run.empty())
    remarks.items.push_back("Not run: " + Named(not_run) + ".");
  return remarks;
}

}  // namespace

Document FindingsDocument(std::span<const Finding> findings,
                          const std::string& scale) {
  if (findings.empty()) return {};
  const bool demo = scale == "demo";
  Tabular table{.header = {{"Seeds × episodes, confidence"},
                           {demo ? "demo effect" : "effect"},
                           {"published"},
                           {"detectable"}}};
  for (const Finding& finding : findings) {
    if (finding.verdict == Verdict::kNotRun) continue;
    if (table.sections.empty() || table.sections.back().title != Title(finding))
      table.sections.push_back({Title(finding)});
    AddLines(finding, demo ? Mark::kDemo : Mark::kMeasured,
             table.sections.back().lines);
  }
  Document document = {Heading{3, scale.empty() ? "Verdicts"
                                  : demo ? "Effects in the demo"
                                         : "Verdicts at " + scale + " scale"}};
  if (!table.sections.empty()) {
    table.level = 4;
    document.emplace_back(
        Say("An effect is the mean difference on identical episodes. Its "
            "interval covers seeds and episodes; p and the confidence have "
            "Holm's correction, over the claims here and, apart from them, "
            "over any controls of ours. Detectable is the "
            "smallest effect that these runs would find four times in five."));
    document.emplace_back(table);
  }
  if (const Items remarks = Remarks(findings); !remarks.items.empty())
    document.emplace_back(remarks);
  return document;
}

Mark MarkOf(Verdict verdict) {
  constexpr Mark kMarks[] = {Mark::kMissing,      Mark::kMissing,
                             Mark::kSupported,    Mark::kContradicted,
                             Mark::kInconclusive, Mark::kExcluded};
  return kMarks[static_cast<int>(verdict)];
}

std::string Tally(std::span<const Finding> findings) {
  std::vector<std::string> counts;
  for (const Verdict verdict : {Verdict::kSupported, Verdict::kContradicted,
                                Verdict::kExcluded, Verdict::kInconclusive}) {
    const auto count = std::ranges::count(findings, verdict, &Finding::verdict);
    if (count > 0) counts.push_back(absl::StrCat(count, " ", Name(verdict)));
  }
  return absl::StrJoin(counts, ", ");
}

}  // namespace fsl
