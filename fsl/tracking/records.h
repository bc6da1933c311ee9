// What the database stores, as plain values.

#ifndef FSL_TRACKING_RECORDS_H_
#define FSL_TRACKING_RECORDS_H_

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace fsl {

// Part of every run's id. Raise it with any change that alters the results of
// the same settings by more than rounding, so that old runs are not taken for
// new ones.
inline constexpr int kNumericsVersion = 2;

enum class Stage : uint8_t { kPretrain, kTrain, kEval };
enum class RunStatus : uint8_t { kRunning, kDone, kFailed, kInterrupted };

// The code and the machine that a run started on.
struct Provenance {
  std::string commit;
  bool dirty = false;
  std::map<std::string, std::string> library_versions;
  std::string host;
  std::string device;           // "cpu" or "cuda:N"
  std::string device_name;      // the processor's model
  std::string instruction_set;  // such as "AVX512"
  int threads = 0;
};

struct RunRecord {
  std::string id;  // 16 hexadecimal digits
  Stage stage = Stage::kTrain;
  std::string parent_id;       // the run whose weights it starts from, or empty
  std::string parent_weights;  // their hash
  std::string summary;         // such as "FEAT + MLMT, CONV4, 5-way 1-shot"
  std::string config;          // this stage's resolved RunConfig, as text
  int64_t seed = 0;            // this stage's own
  std::string dataset;
  std::string data_fingerprint;
  int numerics_version = 0;
  // Each way in which the data could not serve the recipe.
  std::vector<std::string> departures;
  Provenance provenance;

  // The tracker sets the rest.
  RunStatus status = RunStatus::kRunning;
  std::string message;  // why it failed
  std::string weights_hash;
  int64_t selected_step = 0;
  std::string started_at, ended_at;         // UTC, ISO 8601
  double seconds = 0;                       // of work, over all attempts
  bool may_have_seen_test_classes = false;  // of an evaluation
};

// A run after those whose weights it stands on.
using Lineage = std::vector<RunRecord>;

// How reports word that mark.
inline constexpr char kSeenMark[] = "may have seen the test classes";

// An evaluation that another program scored has this device, and its cells
// have row labels that end so.
inline constexpr char kImportedDevice[] = "external";
inline constexpr char kImportedSuffix[] = " (imported)";

// One start of a run. A resumed run has several, perhaps on different machines.
struct Attempt {
  std::string started_at;
  int64_t resumed_step = 0;
  Provenance provenance;
};

// A point of a learning curve, such as "loss/mkd" or "val/accuracy". Steps
// count from 1.
struct StepMetric {
  int64_t step = 0;
  std::string name;
  double value = 0;
};

// One value for each test episode, in the episodes' order.
struct EpisodeMetric {
  std::string name;  // "accuracy", "consistency"
  std::string unit;  // "percent"
  std::vector<double> values;
};

// An EpisodeMetric's mean and 95% interval.
struct MetricSummary {
  std::string name, unit;
  double mean = 0, ci95 = 0;
  int64_t episodes = 0;
};

// Numbers that a figure is drawn from, such as "tsne/points", in row-major
// order.
struct Array {
  std::vector<int64_t> shape;
  std::vector<double> values;
};
using Arrays = std::map<std::string, Array>;

struct RunOutcome {
  RunStatus status = RunStatus::kDone;
  std::string message;
  std::string weights_hash;
  int64_t selected_step = 0;
  double seconds = 0;  // of this attempt
  std::vector<EpisodeMetric> episodes;
  Arrays arrays;
  bool may_have_seen_test_classes = false;
};

// The experiment that holds each evaluation made outside a table.
inline constexpr char kSingleRuns[] = "single_runs";

enum class CellStatus : uint8_t { kDone, kFailed, kMissing };

// One training seed of one cell of a table, and the runs that it uses.
struct CellRecord {
  std::string experiment, row_label, column_label, scale;
  std::string variant;  // empty, or what --set changed
  std::string dataset, data_fingerprint;
  std::string benchmark;  // that the data was recognised as, or empty
  int numerics_version = 0;
  int64_t seed = 0;
  CellStatus status = CellStatus::kDone;
  std::string message;
  std::string pretrain_id, train_id, eval_id;  // empty where not reached
  // RecipeHash of the runs that it asks for. With open constants, a hash of
  // their search, and once they are chosen, a colon and that.
  std::string recipe;
  std::string backbone;  // such as "Conv4"

  // The tracker sets this, by the rule of the view `cell_seeds`.
  bool stale = false;
};

// One candidate for one of a cell's open constants, on the validation classes.
struct TrialRecord {
  std::string constant, candidate;
  bool chosen = false;
  std::string run_id;   // its evaluation, or the run that failed
  std::string message;  // why that failed
};

// The words that the database uses, such as "pretrain" and "done".
std::string_view Name(Stage stage);
std::string_view Name(RunStatus status);
std::string_view Name(CellStatus status);

}  // namespace fsl

#endif  // FSL_TRACKING_RECORDS_H_
