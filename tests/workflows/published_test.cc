// The published record against today's tables and defaults.

#include "fsl/plan/stages.h"
#include "fsl/tracking/identity.h"
#include "tests/workflows/fixture.h"

namespace fsl {
namespace {

// All of a pack that a run's id depends on.
Pack PackOf(const CellRecord& cell, const RunRecord& run) {
  return {{.fingerprint = cell.data_fingerprint,
           .size = StoredConfig(run).input().size()},
          nullptr};
}

// A corrected default or a changed table fails here until the cells that it
// touches are run again, and so does a change that loses the others' ids.
TEST(PublishedRecord, HasTheRunsThatTheTablesAskFor) {
  const Tracker record = Tracker::OpenReadOnly("results/published.db").value();
  const std::vector<std::string> names = record.Experiments().value();
  ASSERT_FALSE(names.empty());
  for (const std::string& name : names) {
    const Experiment table =
        Load(absl::StrReplaceAll(name, {{"llc_", "llc/"}, {"mlmt_", "mlmt/"}}));
    const std::vector<CellRecord> cells = record.Cells(name).value();
    for (const CellRecord& cell : cells) {
      const std::string label = CellLabel(cell.row_label, cell.column_label);
      SCOPED_TRACE(absl::StrCat(name, ", ", label, ", seed ", cell.seed));
      EXPECT_FALSE(cell.stale);
      const RunConfig config =
          PlanCells({&table, 1},
                    {.scale = cell.scale,
                     .only = "^" + label + "$",
                     .seeds = {static_cast<uint32_t>(cell.seed)},
                     .overrides = TextProto<RunConfig>(cell.variant)})
              .value()[0]
              .config;
      const Lineage runs =
          record.ReadLineage(record.ResolveRun(cell.eval_id).value()).value();
      const RunRecord* parent = nullptr;
      for (const RunRecord& run : runs) {
        EXPECT_EQ(DescribeRun(config, run.stage, PackOf(cell, run), parent).id,
                  run.id);
        parent = &run;
      }
    }
  }
}

}  // namespace
}  // namespace fsl
