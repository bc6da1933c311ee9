// The published record against today's tables and defaults.

#include "fsl/plan/stages.h"
#include "fsl/tracking/identity.h"
#include "fsl/weights/shipped.h"
#include "tests/workflows/fixture.h"

namespace fsl {
namespace {

// All of a pack that a run's id depends on.
Pack PackOf(const CellRecord& cell, const RunRecord& run) {
  return {{.fingerprint = cell.data_fingerprint,
           .size = StoredConfig(run).input().size()},
          nullptr};
}

// Without pixels, and with the shipped weights' classes.
Pack MiniImageNet(int64_t images = 600, int size = 84) {
  PackInfo info{.size = size};
  info.benchmark = "mini_imagenet";
  const PretrainedFacts shipped = ExamineWeightsFile(kShippedConv4).value();
  for (const std::string& name : shipped.classes)
    info.classes.push_back({name, Split::kTrain, 0, images});
  return {info, nullptr};
}

TEST(ShippedWeights, StandInForTheirOwnPretrainingAlone) {
  const auto weights = [](const std::string& table, const std::string& changes,
                          const Pack& pack) {
    const RunConfig config =
        PlanCells(
            std::vector{Load(table)},
            {.scale = "small", .overrides = TextProto<RunConfig>(changes)})
            .value()[0]
            .config;
    return WithShippedWeights(config, pack).value().pretrain().weights();
  };
  for (const char* table :
       {"calibration_pretrained", "audit_mlmt", "audit_llc"})
    EXPECT_EQ(weights(table, "", MiniImageNet()), kShippedConv4) << table;
  EXPECT_EQ(
      weights("audit_mlmt", "backbone { precision: BFLOAT16 }", MiniImageNet()),
      kShippedConv4);
  for (const char* other : {"pretrain { seed: 1 }", "pretrain { epochs: 3 }",
                            "pretrain { epochs: 0 }", "input { size: 32 }",
                            "backbone { pooling: AVERAGE }"})
    EXPECT_EQ(weights("audit_mlmt", other, MiniImageNet()), "") << other;
  EXPECT_EQ(weights("audit_mlmt", "", MiniImageNet(100)), "");
  EXPECT_EQ(weights("audit_mlmt", "input { size: 84 }", MiniImageNet(600, 32)),
            "");
}

TEST(ShippedWeights, NameAllTheirClassesAndNoPath) {
  const PretrainedFacts shipped = ExamineWeightsFile(kShippedConv4).value();
  EXPECT_EQ(shipped.classes.size(), 64);
  EXPECT_FALSE(shipped.unknown_classes);
  EXPECT_THAT(ToText(shipped.config), testing::Not(testing::HasSubstr("/")));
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
      RunConfig config =
          PlanCells({&table, 1},
                    {.scale = cell.scale,
                     .only = "^" + label + "$",
                     .seeds = {static_cast<uint32_t>(cell.seed)},
                     .overrides = TextProto<RunConfig>(cell.variant)})
              .value()[0]
              .config;
      const Lineage runs =
          record.ReadLineage(record.ResolveRun(cell.eval_id).value()).value();
      if (StoredConfig(runs[0]).pretrain().weights() == kShippedConv4) {
        config = WithShippedWeights(config, MiniImageNet()).value();
        config.mutable_pretrain()->set_weights_digest(
            ExamineWeightsFile(kShippedConv4).value().digest);
      }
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
