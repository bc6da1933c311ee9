// A config as a chain of runs: pre-training, training, evaluation.

#ifndef FSL_PLAN_STAGES_H_
#define FSL_PLAN_STAGES_H_

#include <cstdint>
#include <string>
#include <vector>

#include "fsl/packs/pack.h"
#include "fsl/plan/demands.h"  // IWYU pragma: export
#include "fsl/proto/config.pb.h"
#include "fsl/tracking/records.h"  // IWYU pragma: export

namespace fsl {

std::vector<Stage> Stages(const RunConfig& config);

// `config` without the fields that its kinds lack, and with the others'
// defaults written out.
RunConfig WithDefaults(RunConfig config);
// That, also without the fields that other settings leave without effect.
RunConfig Effective(RunConfig config);

BackboneConfig::Pooling PretrainingPooling(const RunConfig& config);

// The part of the effective config which one stage depends on. `pack` is the
// stage's data.
RunConfig StageConfig(const RunConfig& config, Stage stage, const Pack& pack);

// The run of one stage, with its id, before it starts. `parent` is the finished
// run whose weights it takes, if any.
RunRecord DescribeRun(const RunConfig& config, Stage stage, const Pack& pack,
                      const RunRecord* parent);

}  // namespace fsl

#endif  // FSL_PLAN_STAGES_H_
