// Records and databases for tests.

#ifndef TESTS_TRACKING_EXAMPLE_H_
#define TESTS_TRACKING_EXAMPLE_H_

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "fsl/proto/table.pb.h"
#include "fsl/tracking/records.h"
#include "fsl/tracking/tracker.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

#define EXPECT_OK(status) EXPECT_EQ(status, absl::OkStatus())

namespace fsl {

MATCHER_P2(IsError, code, words, "") {
  return arg.code() == code && arg.message().find(words) != std::string::npos;
}

// A new, empty folder for the current test.
std::filesystem::path FreshFolder();

std::string Content(const std::filesystem::path& file);

// The answer's rows as lines of values between bars, or the error.
std::string Ask(const Tracker& tracker, const std::string& sql);

RunRecord ExampleRun(const std::string& id, Stage stage = Stage::kTrain);
RunOutcome Accuracies(std::vector<double> values);

// The columns "1-shot" and "5-shot"; the quoted row "Old", then "MAML", "LLC".
Table ExampleTable();

// Of the experiment "table1", at small scale, on the data "f1".
CellRecord ExampleCell(const std::string& row, const std::string& column,
                       int64_t seed = 0);

// The table, and its cell "LLC / 1-shot" with the runs "aa01" (pre-training),
// "aa02" (training) and "bb03" (evaluation).
void WriteExample(Tracker& tracker);

}  // namespace fsl

#endif  // TESTS_TRACKING_EXAMPLE_H_
