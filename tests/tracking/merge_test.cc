#include "fsl/tracking/merge.h"

#include <algorithm>
#include <fstream>

#include "absl/strings/str_split.h"
#include "fsl/tracking/store.h"
#include "tests/tracking/example.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;
using enum absl::StatusCode;

// Every row of every table.
std::string Dump(const fs::path& file) {
  const Tracker tracker = Tracker::OpenReadOnly(file).value();
  std::string dump;
  for (const std::string_view table : absl::StrSplit(
           Ask(tracker, "SELECT name FROM sqlite_master WHERE type = 'table'"),
           '\n')) {
    dump += Ask(tracker,
                absl::StrCat("SELECT * FROM ", table, " ORDER BY 1, 2",
                             table == "names" || table == "tags" ? "" : ", 3"));
  }
  return dump;
}

class MergeTest : public testing::Test {
 protected:
  Tracker Open(const std::string& name) {
    return Tracker::Open(folder_ / name).value();
  }
  absl::StatusOr<MergeSummary> Merge(const fs::path& from, const fs::path& to) {
    return MergeFiles(std::vector{folder_ / from}, folder_ / to);
  }

  const fs::path folder_ = FreshFolder() / "50% #1?";
};

TEST_F(MergeTest, CopiesEveryRow) {
  Tracker source = Open("a.db");
  WriteExample(source);
  EXPECT_OK(source.NameRun("aa02", "wide"));
  EXPECT_OK(source.TagRun("aa02", "best", true));
  const std::string before = Content(source.path());
  EXPECT_EQ(Merge("a.db", "all.db").value().runs, 3);
  EXPECT_EQ(Dump(folder_ / "all.db"), Dump(source.path()));
  EXPECT_EQ(Merge("a.db", "all.db").value().runs, 0);
  EXPECT_EQ(Merge("a.db", "a.db").value().runs, 0);
  EXPECT_EQ(Content(source.path()), before);
}

TEST_F(MergeTest, GivesOneResultInAnyOrderAnyNumberOfTimes) {
  Tracker whole = Open("a.db"), unfinished = Open("b.db"), other = Open("c.db");
  WriteExample(whole);
  // The same training, further on in attempts but not done; its cell failed.
  for (int attempt = 0; attempt < 2; ++attempt)
    EXPECT_OK(unfinished.BeginRun(ExampleRun("aa02"), 0));
  EXPECT_OK(unfinished.LogSteps("aa02", std::vector<StepMetric>{{9, "x", 1}}));
  CellRecord cell = ExampleCell("LLC", "1-shot");
  cell.status = CellStatus::kFailed;
  EXPECT_OK(unfinished.SaveCell(cell));
  // Another machine: other bits, a changed table, and no data for the cell.
  EXPECT_OK(other.BeginRun(ExampleRun("aa01", Stage::kPretrain), 0));
  EXPECT_OK(other.EndRun("aa01", {.weights_hash = "f00d"}));
  Table table = ExampleTable();
  table.mutable_row()->RemoveLast();
  EXPECT_OK(other.SaveTable("table1", table));
  cell.status = CellStatus::kMissing;
  cell.data_fingerprint = "";
  EXPECT_OK(other.SaveCell(cell));

  std::vector<std::string> order = {"a.db", "b.db", "c.db"};
  std::string first;
  do {
    // The first file is also the one that is merged into.
    fs::copy_file(folder_ / order[0], folder_ / "all.db",
                  fs::copy_options::overwrite_existing);
    for (const int i : {1, 2, 0, 1})
      EXPECT_OK(Merge(order[i], "all.db").status());
    if (first.empty()) first = Dump(folder_ / "all.db");
    EXPECT_EQ(Dump(folder_ / "all.db"), first);
  } while (std::ranges::next_permutation(order).found);
  EXPECT_EQ(Ask(Open("all.db"),
                "SELECT group_concat(status), (SELECT count(*) FROM "
                "step_metrics), (SELECT count(*) FROM results) FROM cells"),
            "done|5|2");
  EXPECT_THAT(Merge("c.db", "a.db").value().conflicts,
              testing::ElementsAre("aa01"));
  EXPECT_EQ(
      Ask(Open("a.db"),
          "SELECT weights_hash FROM runs WHERE stage = 'pretrain' ORDER BY 1"),
      "beef\nf00d");
}

TEST_F(MergeTest, BothEndingsOfARunFindTheirCheckpoints) {
  const std::string id = "0123456789abcdef";
  const Store store = Store::Beside(folder_ / "all.db");
  fs::create_directories(store.folder);
  for (const std::string weights : {"aaaaaaaa11", "bbbbbbbb22"}) {
    Tracker machine = Open(weights);
    EXPECT_OK(machine.BeginRun(ExampleRun(id), 0));
    EXPECT_OK(machine.EndRun(id, {.weights_hash = weights}));
    std::ofstream(store.Finished(id, weights)) << weights;
    EXPECT_OK(Merge(weights, "all.db").status());
  }
  const auto runs = Open("all.db").RunsLike(ExampleRun(id)).value();
  EXPECT_EQ(runs.size(), 2);
  for (const RunRecord& run : runs)
    EXPECT_EQ(Content(store.Finished(run.id, run.weights_hash)),
              run.weights_hash);
}

TEST_F(MergeTest, ARunThatWentOnReplacesItsEarlierSelf) {
  Tracker job = Open("job.db");
  EXPECT_OK(job.BeginRun(ExampleRun("aa02"), 0));
  for (int64_t step = 1; step <= 2; ++step) {
    EXPECT_OK(job.LogSteps("aa02", std::vector<StepMetric>{{step, "x", 1}}));
    EXPECT_EQ(Merge("job.db", "all.db").value().runs, 1);
  }
  EXPECT_OK(job.EndRun("aa02", {.status = RunStatus::kInterrupted}));
  EXPECT_EQ(Merge("job.db", "all.db").value().runs, 1);
  EXPECT_OK(job.BeginRun(ExampleRun("aa02"), 1));
  EXPECT_EQ(Merge("job.db", "all.db").value().runs, 1);
  EXPECT_EQ(Dump(folder_ / "all.db"), Dump(job.path()));
}

TEST_F(MergeTest, AForeignOrAbsentFileStopsItBeforeAnyChange) {
  Tracker source = Open("some/a.db");
  WriteExample(source);
  std::ofstream(folder_ / "some/notes.db") << "not a database at all";
  EXPECT_THAT(Merge("some", "all.db").status(),
              IsError(kInvalidArgument, "notes.db: file is not a database"));
  EXPECT_THAT(Merge("absent.db", "all.db").status(),
              IsError(kInvalidArgument, "absent.db: no such file"));
  EXPECT_FALSE(fs::exists(folder_ / "all.db"));
}

TEST_F(MergeTest, LeavesAloneTheDatabaseOfAJobAtWork) {
  EXPECT_OK(Open("jobs/aa02.db").BeginRun(ExampleRun("aa02"), 0));
  auto lease =
      Lease::Take(Store::Beside(folder_ / "all.db").LeaseOf("aa02")).value();
  EXPECT_THAT(Merge("jobs", "all.db").value().busy,
              testing::ElementsAre(folder_ / "jobs/aa02.db"));
  lease.reset();
  EXPECT_EQ(Merge("jobs/", "all.db").value().runs, 1);
}

}  // namespace
}  // namespace fsl
