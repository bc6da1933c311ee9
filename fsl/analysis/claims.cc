#include "fsl/analysis/claims.h"

#include <algorithm>

#include "fsl/base/cell_label.h"
#include "fsl/base/status.h"

namespace fsl {
namespace {

// -1 if no row or column has that label.
int Place(const auto& rows_or_columns, const std::string& label) {
  for (int i = 0; i < rows_or_columns.size(); ++i) {
    if (rows_or_columns[i].label() == label) return i;
  }
  return -1;
}

absl::Status CheckClaim(const Table& table, const Claim& claim) {
  std::vector<std::string> rows,
      columns(claim.column().begin(), claim.column().end());
  if (claim.compare().empty()) return InputError("add a `compare`.");
  for (const Claim::Comparison& compare : claim.compare()) {
    if (compare.than().empty()) return InputError("name a row in `than`.");
    if (compare.has_above() && compare.has_below() &&
        !(compare.above() < compare.below()))
      return InputError("`above` must be less than `below`.");
    rows.push_back(compare.row());
    rows.insert(rows.end(), compare.than().begin(), compare.than().end());
    if (compare.has_than_column()) columns.push_back(compare.than_column());
  }
  for (const std::string& row : rows) {
    const int place = Place(table.row(), row);
    if (!row.ends_with(kImportedSuffix) &&
        (place < 0 || !table.row(place).has_layer()))
      return InputError("no runnable row is called \"", row,
                        "\". That of another program ends in \"",
                        kImportedSuffix, "\".");
  }
  for (const std::string& column : columns) {
    if (Place(table.column(), column) < 0)
      return InputError("no column is called \"", column, "\".");
  }
  return absl::OkStatus();
}

// One cell of a comparison.
struct Side {
  Side(const MeasuredTable& table, const std::string& row_label,
       const std::string& column_label)
      : row(*std::ranges::find(
            table.rows, row_label,
            [](const MeasuredRow& each) { return each.definition.label(); })),
        place(Place(table.definition.column(), column_label)),
        column(table.definition.column(place)),
        cell(row.cells[place]) {}

  const Table::Entry* Published(const std::string& metric) const {
    return metric == column.metric() ? row.Published(column.label()) : nullptr;
  }

  const MeasuredRow& row;
  int place;
  const Table::Column& column;
  const MeasuredCell& cell;
};

Contrast Compare(const Claim::Comparison& compare, const Side& a,
                 const Side& b) {
  Contrast contrast{
      .first = a.row.definition.label(),
      .second = a.place == b.place
                    ? b.row.definition.label()
                    : CellLabel(b.row.definition.label(), b.column.label()),
      .metric = compare.has_metric() ? compare.metric() : a.column.metric(),
      .above = compare.has_below() && !compare.has_above() ? -kUnbounded
                                                           : compare.above(),
      .below = compare.has_below() ? compare.below() : kUnbounded,
      .relative = compare.relative(),
      .first_failed = a.cell.FailedSeeds(),
      .second_failed = b.cell.FailedSeeds(),
      .first_backbone = a.cell.Backbone(),
      .second_backbone = b.cell.Backbone(),
      .first_choice = ChoiceOf(a.cell.trials),
      .second_choice = ChoiceOf(b.cell.trials)};
  contrast.sensitivity =
      SensitivityOf(a.cell.trials, b.cell.trials, contrast.metric);
  const Table::Entry *x = a.Published(contrast.metric),
                     *y = b.Published(contrast.metric);
  if (x != nullptr && y != nullptr) {
    contrast.published = (x->published() - y->published()) *
                         (contrast.relative ? 100 / y->published() : 1);
  }
  std::vector<const Result*> first, second;
  for (size_t i = 0; i < a.cell.done.size(); ++i) {
    for (size_t j = 0; j < b.cell.done.size(); ++j) {
      if (a.cell.done[i].seed != b.cell.done[j].seed) continue;
      first.push_back(&a.cell.results[i]);
      second.push_back(&b.cell.results[j]);
    }
  }
  if (!first.empty()) {
    Measure(first, second, contrast);
  } else if (!a.cell.left_out.empty() || !b.cell.left_out.empty()) {
    contrast.obstacle = "a side is stale";
  } else if (!a.cell.done.empty() && !b.cell.done.empty()) {
    contrast.obstacle = "the two sides have no finished seed in common";
  }
  return contrast;
}

Finding Examine(const MeasuredTable& table, const Claim& claim,
                const std::string& column) {
  Finding finding{.claim = claim.text(),
                  .source = claim.source(),
                  .column = column,
                  .control = claim.control()};
  if (table.demo) {
    finding.reason = kDemoReason;
  } else if (claim.paper_scale_only() && table.selection.scale != "paper") {
    finding.reason = "the rows differ as claimed only at paper scale";
  }
  for (const Claim::Comparison& compare : claim.compare()) {
    for (const std::string& than : compare.than()) {
      finding.contrasts.push_back(Compare(
          compare, Side(table, compare.row(), column),
          Side(table, than,
               compare.has_than_column() ? compare.than_column() : column)));
    }
  }
  return finding;
}

}  // namespace

absl::Status CheckClaims(const Table& table) {
  for (const Claim& claim : table.claim()) {
    FSL_RETURN_IF_ERROR(
        Within("claim \"" + claim.text() + "\"", CheckClaim(table, claim)));
  }
  return absl::OkStatus();
}

std::vector<Finding> JudgeClaims(const MeasuredTable& table) {
  std::vector<Finding> findings;
  for (const Claim& claim : table.definition.claim()) {
    if (!CheckClaim(table.definition, claim).ok()) continue;
    for (const Table::Column& column : table.definition.column()) {
      if (claim.column().empty() ||
          std::ranges::count(claim.column(), column.label()) > 0)
        findings.push_back(Examine(table, claim, column.label()));
    }
  }
  Judge(findings);
  std::erase_if(findings, [&](const Finding& finding) {
    return std::ranges::none_of(finding.contrasts, [&](const Contrast& c) {
      return IsChosen(c.first, finding.column, table.selection.only) ||
             IsChosen(c.second, finding.column, table.selection.only);
    });
  });
  return findings;
}

}  // namespace fsl
