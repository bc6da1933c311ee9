#ifndef TESTS_WORKFLOWS_FIXTURE_H_
#define TESTS_WORKFLOWS_FIXTURE_H_

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <string>
#include <vector>

#include "absl/strings/str_replace.h"
#include "fsl/config/fields.h"
#include "fsl/config/text.h"
#include "fsl/report/markdown.h"
#include "fsl/report/run_text.h"
#include "fsl/workflows/experiment.h"
#include "fsl/workflows/single.h"
#include "tests/support/text_proto.h"
#include "tests/tracking/example.h"

namespace fsl {

// Such as "llc/table1", whose experiment is "llc_table1".
inline Experiment Load(const std::string& path) {
  Experiment experiment{absl::StrReplaceAll(path, {{"/", "_"}})};
  EXPECT_OK(
      ParseTextFile("experiments/" + path + ".textproto", experiment.table));
  for (const auto& file :
       std::filesystem::directory_iterator("experiments/presets")) {
    Presets presets;
    EXPECT_OK(ParseTextFile(file, presets));
    experiment.presets.MergeFrom(presets);
  }
  return experiment;
}

inline std::vector<Experiment> Table1() { return {Load("table1_mini")}; }

// Settings under which any cell takes a moment, and then `more`.
inline RunConfig Tiny(const std::string& more = "") {
  auto config = TextProto<RunConfig>(R"pb(
    input { size: 16 }
    episode { queries: 2 }
    backbone { conv4 { width: 8 } }
    pretrain {
      epochs: 0.05
      validation { times: 1 episodes: 1 }
    }
    train {
      steps: 2
      queries: 2
      validation { times: 1 episodes: 2 }
    }
    eval { episodes: 3 allow_collapse: true }
  )pb");
  Override(TextProto<RunConfig>(more), config);
  return config;
}

// A fresh database and store.
class RunnerTest : public testing::Test {
 protected:
  absl::Status RunTable(const Selection& selection,
                        const std::string& path = "table1_mini") {
    out.str("");
    return RunExperiments(std::vector{Load(path)}, selection, workspace, view);
  }
  // These two print as the commands do.
  absl::Status Print(const absl::StatusOr<std::string>& text) {
    out << text.value_or("");
    return text.status();
  }
  absl::Status Print(const absl::StatusOr<Outcome>& outcome) {
    if (!outcome.ok()) return outcome.status();
    out << RunLines(outcome->runs, outcome->metrics);
    return outcome->failure;
  }
  std::string Sql(const std::string& sql) const {
    return Ask(Tracker::OpenReadOnly(workspace.database).value(), sql);
  }

  std::filesystem::path folder = FreshFolder();
  Workspace workspace{folder / "fsl.db",
                      folder / "data",
                      {.device = "cpu"},
                      nullptr,
                      std::getenv("GNUPLOT")};
  std::ostringstream out;
  Viewer view = [this](const Document& shown) { out << Markdown(shown); };
  std::function<void(const std::string&)> write =
      [this](const std::string& text) { out << text; };
};

}  // namespace fsl

#endif  // TESTS_WORKFLOWS_FIXTURE_H_
