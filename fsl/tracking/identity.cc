#include "fsl/tracking/identity.h"

#include "absl/strings/str_cat.h"
#include "fsl/base/hash.h"
#include "fsl/config/fields.h"
#include "fsl/config/meaning.h"

namespace fsl {
namespace {

constexpr int kDigits = 16;

}  // namespace

RunConfig StoredConfig(const RunRecord& run) {
  RunConfig config;
  ParseStored(run.config, config);
  return config;
}

bool IsTransductive(const RunRecord& run) {
  return run.provenance.device != kImportedDevice &&
         IsTransductive(StoredConfig(run).learner());
}

std::string RunId(const RunRecord& run) {
  RunConfig config = StoredConfig(run);
  ClearWhatChangesNoResult(config);
  Hasher id;
  id.Add(Name(run.stage)).Add(Canonical(config)).Add(run.data_fingerprint);
  id.Add(absl::StrCat(run.numerics_version));
  if (!run.parent_id.empty()) id.Add(run.parent_id).Add(run.parent_weights);
  return id.Hex().substr(0, kDigits);
}

std::string Recipe(const Lineage& lineage) {
  std::string recipe;
  for (const RunRecord& run : lineage) {
    RunConfig config = StoredConfig(run);
    ClearWhatChangesNoResult(config);
    config.mutable_train()->clear_seed();
    const bool imported = run.provenance.device == kImportedDevice;
    absl::StrAppend(&recipe, Name(run.stage), " ", run.data_fingerprint, " ",
                    run.numerics_version, " ", imported ? run.summary : "",
                    "\n", Canonical(config));
  }
  return recipe;
}

std::string RecipeHash(const Lineage& lineage) {
  return Hasher().Add(Recipe(lineage)).Hex().substr(0, kDigits);
}

}  // namespace fsl
