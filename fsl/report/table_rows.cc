#include "fsl/report/table_rows.h"

#include <cmath>

#include "absl/strings/str_join.h"
#include "fsl/analysis/claims.h"
#include "fsl/base/status.h"
#include "fsl/report/table_figures.h"
#include "fsl/report/tuning_document.h"

namespace fsl {
namespace {

using Value = QueryResult::Value;

Value Number(double number) {
  return std::isfinite(number) ? Value(number) : Value();
}

Value NumberIf(bool known, double number) {
  return known ? Number(number) : Value();
}

// Columns between `values` and the `last` ones are NULL.
void Add(const TableSelection& selection, const std::string& variant,
         std::vector<Value> values, QueryResult& result,
         const std::vector<Value>& last = {}) {
  values.insert(values.begin(), {selection.experiment, selection.scale, variant,
                                 int64_t{selection.numerics_version}});
  values.resize(result.columns.size() - last.size());
  values.insert(values.end(), last.begin(), last.end());
  result.rows.push_back(std::move(values));
}

void AddCell(const MeasuredTable& table, const MeasuredRow& row, int i,
             QueryResult& result) {
  const Table::Column& column = table.definition.column(i);
  const MeasuredCell& cell = row.cells[i];
  const auto& records = cell.done.empty() ? cell.unfinished : cell.done;
  const CellRecord record = records.empty()
                                ? CellRecord{.variant = table.selection.variant}
                                : records[0];
  const Mark kind = KindOfCell(table, row, i);
  std::vector<std::string> metrics = {column.metric()};
  for (const auto& [name, measurement] : cell.metrics) {
    if (name != column.metric()) metrics.push_back(name);
  }
  for (const std::string& metric : metrics) {
    const Table::Entry* entry =
        metric == column.metric() ? row.Published(column.label()) : nullptr;
    std::vector<Value> values = {
        record.dataset,
        record.data_fingerprint,
        row.definition.label(),
        column.label(),
        std::string(kind != Mark::kMissing || !records.empty() ? Name(kind)
                    : cell.left_out.empty()                    ? "not run"
                                                               : "stale"),
        metric,
        entry != nullptr ? Value(entry->published()) : Value(),
        entry != nullptr
            ? NumberIf(entry->has_published_ci95(), entry->published_ci95())
            : Value(),
        std::ssize(cell.done),
        int64_t{cell.FailedSeeds()}};
    if (cell.metrics.contains(metric)) {
      const Measurement& m = cell.metrics.at(metric);
      values.insert(values.end(),
                    {m.unit, m.estimate.mean, m.estimate.ci95,
                     Number(m.seed_deviation), std::ssize(m.by_episode),
                     absl::StrJoin(cell.done, " ",
                                   [](auto* out, const CellRecord& seed) {
                                     *out += seed.eval_id;
                                   }),
                     cell.Backbone(), int64_t{cell.MayHaveSeenTestClasses()},
                     int64_t{cell.IsTransductive()}});
    }
    Add(table.selection, record.variant, values, result);
  }
}

}  // namespace

absl::StatusOr<QueryResult> CellRows(std::span<const MeasuredTable> tables) {
  QueryResult result{{"experiment",  "scale",
                      "variant",     "numerics_version",
                      "dataset",     "data_fingerprint",
                      "row_label",   "column_label",
                      "kind",        "metric",
                      "published",   "published_ci95",
                      "seeds",       "failed_seeds",
                      "unit",        "mean",
                      "ci95",        "seed_sd",
                      "episodes",    "run_ids",
                      "backbone",    "may_have_seen_test_classes",
                      "transductive"}};
  for (const MeasuredTable& whole : tables) {
    FSL_ASSIGN_OR_RETURN(const MeasuredTable table, ChosenRows(whole));
    for (const MeasuredRow& row : table.rows) {
      for (int i = 0; i < table.definition.column_size(); ++i)
        AddCell(table, row, i, result);
    }
  }
  return result;
}

QueryResult ClaimRows(std::span<const MeasuredTable> tables) {
  QueryResult result{{"experiment",
                      "scale",
                      "variant",
                      "numerics_version",
                      "data_fingerprints",
                      "claim",
                      "source",
                      "column_label",
                      "verdict",
                      "reason",
                      "p",
                      "row_label",
                      "than",
                      "metric",
                      "above",
                      "below",
                      "published",
                      "failed_seeds",
                      "unit",
                      "effect",
                      "low",
                      "high",
                      "confidence",
                      "detectable",
                      "seeds",
                      "episodes",
                      "one_pretraining",
                      "control",
                      "may_have_seen_test_classes",
                      "transductive",
                      "row_constants",
                      "than_constants",
                      "sign_turns_at"}};
  for (const MeasuredTable& table : tables) {
    for (const Finding& finding : JudgeClaims(table)) {
      for (const Contrast& c : finding.contrasts) {
        std::vector<Value> values = {
            absl::StrJoin(table.selection.data_fingerprints, " "),
            finding.claim,
            finding.source,
            finding.column,
            std::string(Name(finding.verdict)),
            finding.reason,
            Number(finding.p.value_or(NAN)),
            c.first,
            c.second,
            c.metric,
            Number(c.above),
            Number(c.below),
            Number(c.published.value_or(NAN)),
            int64_t{c.first_failed + c.second_failed}};
        if (c.effect) {
          const Effect& effect = *c.effect;
          const double width = effect.HalfWidth(finding.level);
          values.insert(
              values.end(),
              {c.relative ? "percent of than" : c.unit, effect.mean,
               effect.mean - width, effect.mean + width, 1 - finding.level,
               NumberIf(effect.seeds > 1, effect.Detectable(finding.level)),
               effect.seeds, effect.episodes, int64_t{c.one_pretraining}});
        }
        Add(table.selection, table.selection.variant, values, result,
            {int64_t{finding.control}, int64_t{c.may_have_seen_test_classes},
             c.transductive, c.first_choice.values, c.second_choice.values,
             c.sensitivity ? Value(Turns(*c.sensitivity)) : Value()});
      }
    }
  }
  return result;
}

}  // namespace fsl
