#include <cstdlib>
#include <filesystem>
#include <string>
#include <system_error>

#include "gflags/gflags.h"
#include "tools/cli/program.h"

DEFINE_string(db, "",
              "The results database; by default results/fsl.db in the "
              "checkout. Checkpoints go beside it.");
DEFINE_string(data_dir, "",
              "The folder of imported data sets; by default $FSL_DATA_DIR, "
              "else fsl/data in the user's cache folder.");

namespace fsl {
namespace {

namespace fs = std::filesystem;

// `--db=$UNSET` must not quietly mean the default.
bool IsPath(const char* /*flag*/, const std::string& value) {
  return !value.empty();
}
DEFINE_validator(db, &IsPath);
DEFINE_validator(data_dir, &IsPath);

fs::path Environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

fs::path CheckoutOrWorkingDirectory() {
  fs::path workspace = Environment("BUILD_WORKSPACE_DIRECTORY");
  if (!workspace.empty()) return workspace;
  for (fs::path folder = fs::current_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    // Following links leads from inside bazel-bin back to the sources.
    std::error_code absent;
    // Not fsl/BUILD, which the folder above a clone called fsl has too.
    const fs::path marker = fs::canonical(folder / "fsl/run/BUILD", absent);
    if (!absent) return marker.parent_path().parent_path().parent_path();
  }
  return fs::current_path();
}

}  // namespace

fs::path DatabasePath() {
  if (!FLAGS_db.empty()) return fs::absolute(FLAGS_db);
  return CheckoutOrWorkingDirectory() / "results/fsl.db";
}

fs::path RecordPath() {
  const fs::path named = Environment("FSL_RECORD");
  return named.empty() ? CheckoutOrWorkingDirectory() / "results/published.db"
                       : named;
}

fs::path DataDir() {
  if (!FLAGS_data_dir.empty()) return fs::absolute(FLAGS_data_dir);
  const fs::path data = Environment("FSL_DATA_DIR");
  if (!data.empty()) return fs::absolute(data);
  fs::path cache = Environment("XDG_CACHE_HOME");
  if (cache.empty()) cache = Environment("HOME") / ".cache";
  return fs::absolute(cache / "fsl/data");
}

}  // namespace fsl
