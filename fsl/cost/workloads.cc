#include "fsl/cost/workloads.h"

#include <stdexcept>

#include "fsl/config/text.h"
#include "fsl/plan/stages.h"
#include "fsl/proto/objectives.pb.h"

namespace fsl {
namespace {

constexpr char kTraining[] = R"pb(
  train {
    steps: 1
    optimizer { weight_decay: 0.0005 }
    validation { times: 0 }
  }
)pb";

constexpr char kPretraining[] = R"pb(
  input { size: 84 }
  pretrain {
    epochs: 1
    optimizer { weight_decay: 0.0005 }
    augment {
      min_crop_area: 0.08
      jitter_probability: 1
      brightness: 0.4
      contrast: 0.4
      saturation: 0.4
      flip_probability: 0.5
    }
    validation { times: 0 }
  }
)pb";

// Its views are LLC's.
constexpr char kMamlTest[] = R"pb(
  learner { inner_loop { steps: 20 } }
  eval { episodes: 2 views: 4 }
)pb";

constexpr char kLlc[] = R"pb(
  input { size: 84 }
  learner {
    kind: MAML
    inner_loop { steps: 5 }
  }
  objective {
    kind: LLC
    llc {
      augment {
        min_crop_area: 0.5
        jitter_probability: 0.8
        brightness: 0.8
        contrast: 0.8
        saturation: 0.8
        hue: 0.2
        grey_probability: 0.2
        blur_probability: 0.5
        min_blur_sigma: 0.1
        max_blur_sigma: 2
        flip_probability: 0.5
      }
    }
  }
)pb";
constexpr char kLlcInPaper[] =
    "input { size: 84 } learner { inner_loop { steps: 20 } }";

constexpr char kMlmt[] = R"pb(
  input { size: 32 }
  episode { queries: 5 }
  backbone { kind: WRN }
  learner { kind: FEAT temperature: 64 }
  objective { kind: MLMT }
)pb";

constexpr char kHead[] = R"pb(
  episode { shots: 5 }
  backbone { kind: RESNET12 }
  input { size: 84 }
  learner { kind: METAOPTNET }
  objective { episodic { tasks: 8 } }
)pb";

struct Recipe {
  const char* name;
  Workload::Kind kind;
  // Each is merged over those before it.
  const char *config, *own, *in_paper;
};

constexpr Recipe kRecipes[] = {
    {"llc_conv4_first_order", Workload::kTraining, kLlc, "", kLlcInPaper},
    {"llc_conv4_second_order", Workload::kTraining, kLlc,
     "learner { inner_loop { second_order: true } }", kLlcInPaper},
    {"llc_resnet12", Workload::kTraining, kLlc,
     "input { size: 32 } backbone { kind: RESNET12 }", kLlcInPaper},
    {"mlmt_wrn", Workload::kTraining, kMlmt, "",
     "input { size: 80 } episode { queries: 15 }"},
    {"pretrain_conv4", Workload::kPretraining, kPretraining, "", ""},
    {"metaoptnet_head", Workload::kHead, kHead, "", ""},
    {"eval_protonet", Workload::kTest,
     "input { size: 84 } episode { shots: 5 }", "", ""},
    {"eval_maml", Workload::kTest, kLlc, kMamlTest, ""},
    {"tracking", Workload::kTracking, "", "", ""}};

RunConfig Parsed(const char* text) {
  RunConfig config;
  const absl::Status status = ParseText(text, "a workload", config);
  if (!status.ok()) throw std::logic_error(status.ToString());
  return config;
}

}  // namespace

std::vector<Workload> Workloads(bool paper_sizes) {
  std::vector<Workload> all;
  for (const Recipe& recipe : kRecipes) {
    RunConfig config;
    for (const char* text : {kTraining, recipe.config, recipe.own,
                             paper_sizes ? recipe.in_paper : ""}) {
      config.MergeFrom(Parsed(text));
    }
    if (config.eval().views() > 1) {
      *config.mutable_eval()->mutable_augment() =
          config.objective().GetExtension(LlcConfig::llc).augment();
    }
    all.push_back({recipe.name, recipe.kind, Effective(config)});
    if (recipe.kind > Workload::kPretraining) continue;
    config.mutable_backbone()->set_precision(BackboneConfig::BFLOAT16);
    all.push_back({recipe.name, recipe.kind, Effective(config)});
  }
  return all;
}

}  // namespace fsl
