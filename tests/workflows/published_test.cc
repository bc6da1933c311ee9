// The published record against today's tables and defaults.

#include "fsl/plan/stages.h"
#include "fsl/run/tuning.h"
#include "fsl/tracking/identity.h"
#include "fsl/weights/shipped.h"
#include "tests/workflows/fixture.h"

namespace fsl {
namespace {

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
       {"table1_mini", "calibration_pretrained", "audit_mlmt", "audit_llc"})
    EXPECT_EQ(weights(table, "", MiniImageNet()), kShippedConv4) << table;
  EXPECT_EQ(
      weights("audit_mlmt", "backbone { precision: BFLOAT16 }", MiniImageNet()),
      kShippedConv4);
  for (const char* other : {"pretrain { seed: 1 }", "pretrain { epochs: 3 }",
                            "pretrain { epochs: 0 }", "input { size: 32 }",
                            "backbone { pooling: FLATTEN }"})
    EXPECT_EQ(weights("audit_mlmt", other, MiniImageNet()), "") << other;
  EXPECT_EQ(weights("audit_mlmt", "", MiniImageNet(100)), "");
  PackInfo resplit = MiniImageNet().info();
  resplit.departures = {"The split is not the standard one of mini_imagenet."};
  EXPECT_EQ(weights("audit_mlmt", "", {resplit, nullptr}), "");
  EXPECT_EQ(weights("audit_mlmt", "input { size: 84 }", MiniImageNet(600, 32)),
            "");
}

TEST(ShippedWeights, AreMaxPooledInPretrainingAloneForMaml) {
  const RunConfig config =
      PlanCells(std::vector{Load("audit_llc")}, {.scale = "small"})
          .value()[0]
          .config;
  for (const Stage stage : Stages(config)) {
    EXPECT_EQ(StageConfig(config, stage, MiniImageNet()).backbone().pooling(),
              stage == Stage::kPretrain ? BackboneConfig::MAX
                                        : BackboneConfig::AVERAGE);
  }
}

TEST(Pretraining, KeepsTheOwnPoolingOfOtherBackbones) {
  const auto config = TextProto<RunConfig>(
      "backbone { kind: RESNET12 } pretrain { epochs: 1 max_pooling: true }");
  EXPECT_EQ(PretrainingPooling(config), BackboneConfig::AVERAGE);
}

TEST(ShippedWeights, NameAllTheirClassesAndNoPath) {
  const PretrainedFacts shipped = ExamineWeightsFile(kShippedConv4).value();
  EXPECT_EQ(shipped.classes.size(), 64);
  EXPECT_FALSE(shipped.unknown_classes);
  EXPECT_THAT(ToText(shipped.config), testing::Not(testing::HasSubstr("/")));
}

// The runs of `config` that the record has, on the data and the file of weights
// that `stored` had.
Chain RunsOf(RunConfig config, const Lineage& stored, const Tracker& record) {
  const PretrainConfig start = StoredConfig(stored[0]).pretrain();
  if (start.weights() == kShippedConv4) {
    config = WithShippedWeights(config, MiniImageNet()).value();
    config.mutable_pretrain()->set_weights_digest(
        ExamineWeightsFile(kShippedConv4).value().digest);
  } else if (!start.weights().empty()) {
    config.mutable_pretrain()->set_weights_digest(start.weights_digest());
  }
  Chain chain;
  for (const RunRecord& like : stored) {
    // All of a pack that a run's id depends on. Trials test on the first data.
    const RunRecord& data = config.eval().dataset().empty() ? stored[0] : like;
    const Pack pack({.fingerprint = data.data_fingerprint,
                     .size = StoredConfig(like).input().size()},
                    nullptr);
    const RunRecord* parent = chain.runs.empty() ? nullptr : &chain.runs.back();
    const auto run =
        record.FindRun(DescribeRun(config, like.stage, pack, parent).id)
            .value();
    if (!run) return {};
    chain.runs.push_back(*run);
    if (run->status == RunStatus::kDone) continue;
    chain.failure = absl::AbortedError(run->message);
    break;
  }
  return chain;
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
      const Cell planned =
          PlanCells({&table, 1},
                    {.scale = cell.scale,
                     .only = "^" + label + "$",
                     .seeds = {static_cast<uint32_t>(cell.seed)},
                     .overrides = TextProto<RunConfig>(cell.variant)})
              .value()[0];
      const Lineage stored =
          record.ReadLineage(record.ResolveRun(cell.eval_id).value()).value();
      const auto runs = [&](const Cell& of) -> absl::StatusOr<Chain> {
        return RunsOf(of.config, stored, record);
      };
      const Tuning tuning = Tune(planned, &record, runs).value();
      EXPECT_TRUE(tuning.settled);
      const Chain chain = runs(tuning.cell).value();
      EXPECT_EQ(chain.runs.empty() ? "" : chain.runs.back().id, cell.eval_id);
    }
  }
}

}  // namespace
}  // namespace fsl
