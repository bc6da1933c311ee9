#include "fsl/config/unhashed.h"

#include <utility>

namespace fsl {
namespace {

// Never change a line. Add one only together with its field.
constexpr std::pair<std::string_view, std::string_view> kValues[] = {
    {"fsl.AugmentConfig.max_crop_area", "1"},
    {"fsl.AugmentConfig.min_crop_area", "1"},
    {"fsl.Conv4Config.pooled_blocks", "4"},
    {"fsl.Conv4Config.width", "64"},
    {"fsl.EpisodeConfig.queries", "15"},
    {"fsl.EpisodeConfig.shots", "1"},
    {"fsl.EpisodeConfig.ways", "5"},
    {"fsl.EpisodicConfig.tasks", "1"},
    {"fsl.EvalConfig.episodes", "2000"},
    {"fsl.EvalConfig.inner_steps", "-1"},
    {"fsl.EvalConfig.views", "1"},
    {"fsl.FeatConfig.attention_dropout", "0.1"},
    {"fsl.FeatConfig.output_dropout", "0.5"},
    {"fsl.FeatConfig.regularizer", "0.1"},
    {"fsl.FeatConfig.regularizer_temperature", "16"},
    {"fsl.ImpConfig.alpha", "1e-05"},
    {"fsl.ImpConfig.initial_variance", "15"},
    {"fsl.InnerLoopConfig.adapt_batch_norm", "true"},
    {"fsl.InnerLoopConfig.rate", "0.05"},
    {"fsl.InnerLoopConfig.steps", "20"},
    {"fsl.InnerLoopConfig.test_steps", "-1"},
    {"fsl.LearnerConfig.kind", "PROTONET"},
    {"fsl.LearnerConfig.temperature", "1"},
    {"fsl.LlcConfig.gamma", "1"},
    {"fsl.LlcConfig.views", "4"},
    {"fsl.MatchingNetConfig.full_context", "true"},
    {"fsl.MatchingNetConfig.scale", "100"},
    {"fsl.MdaConfig.margin", "4"},
    {"fsl.MdaConfig.reversal", "1"},
    {"fsl.MdaConfig.reversal_ramp", "0.2"},
    {"fsl.MdaConfig.scorer_dropout", "0.5"},
    {"fsl.MdaConfig.scorer_width", "1024"},
    {"fsl.MdaConfig.weight", "2"},
    {"fsl.MetaOptNetConfig.cost", "0.1"},
    {"fsl.MetaOptNetConfig.initial_scale", "1"},
    {"fsl.MetaOptNetConfig.ridge", "50"},
    {"fsl.MkdConfig.detach_teacher", "true"},
    {"fsl.MkdConfig.external_queries", "true"},
    {"fsl.MkdConfig.temperature", "32"},
    {"fsl.MkdConfig.weight", "1"},
    {"fsl.MonitorConfig.pairs", "1000"},
    {"fsl.ObjectiveConfig.kind", "EPISODIC"},
    {"fsl.OptimizerConfig.head_rate_factor", "1"},
    {"fsl.OptimizerConfig.momentum", "0.9"},
    {"fsl.OptimizerConfig.rate", "0.001"},
    {"fsl.PhotoConfig.share", "1"},
    {"fsl.PretrainConfig.batch_size", "128"},
    {"fsl.PretrainConfig.objective", "LINEAR"},
    {"fsl.ResNet12Config.drop_block_size", "5"},
    {"fsl.ResNet12Config.drop_rate", "0.1"},
    {"fsl.ResNet12Config.width", "64"},
    {"fsl.ScheduleConfig.factor", "0.1"},
    {"fsl.ScheduleConfig.stairs", "3"},
    {"fsl.TrainConfig.steps", "1000"},
    {"fsl.ValidationConfig.episodes", "200"},
    {"fsl.ValidationConfig.times", "5"},
    {"fsl.VitConfig.depth", "12"},
    {"fsl.VitConfig.epsilon", "1e-06"},
    {"fsl.VitConfig.heads", "6"},
    {"fsl.VitConfig.patch", "16"},
    {"fsl.VitConfig.width", "384"},
    {"fsl.WrnConfig.widen", "10"},
};

}  // namespace

std::string_view UnhashedValue(const google::protobuf::FieldDescriptor& field) {
  using Field = google::protobuf::FieldDescriptor;
  for (const auto& [name, value] : kValues) {
    if (name == field.full_name()) return value;
  }
  if (field.enum_type() != nullptr) return field.enum_type()->value(0)->name();
  if (field.cpp_type() == Field::CPPTYPE_STRING) return R"("")";
  return field.cpp_type() == Field::CPPTYPE_BOOL ? "false" : "0";
}

}  // namespace fsl
