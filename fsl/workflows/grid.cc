#include "fsl/workflows/grid.h"

#include <set>

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "fsl/base/status.h"
#include "fsl/config/fields.h"
#include "fsl/config/text.h"

namespace fsl {
namespace {

constexpr size_t kMaxCells = 10'000;

}  // namespace

absl::StatusOr<std::vector<Point>> ParseGrid(const std::string& text,
                                             size_t seeds) {
  // Spaces part the axes, unless they stand beside = or a comma.
  const std::string grid = absl::StrReplaceAll(
      absl::StrJoin(
          absl::StrSplit(text, absl::ByAnyChar(" \t\r\n;"), absl::SkipEmpty()),
          " "),
      {{" = ", "="},
       {" =", "="},
       {"= ", "="},
       {" , ", ","},
       {" ,", ","},
       {", ", ","}});
  std::vector<Point> points(1);
  std::set<std::string> fields;
  for (const std::string_view axis :
       absl::StrSplit(grid, ' ', absl::SkipEmpty())) {
    const auto [field, list] = std::pair<std::string, std::string>(
        absl::StrSplit(axis, absl::MaxSplits('=', 1)));
    const std::vector<std::string> values =
        absl::StrSplit(list, ',', absl::SkipEmpty());
    if (values.empty() || !fields.insert(field).second ||
        std::set(values.begin(), values.end()).size() < values.size()) {
      return InputError("--grid: \"", axis,
                        "\" must be a new field with different values, such as "
                        "train.optimizer.rate=0.1,0.01.");
    }
    if (points.size() * values.size() * seeds > kMaxCells) {
      return InputError("--grid: the limit is ", kMaxCells,
                        " points times seeds. Divide the sweep.");
    }
    std::vector<Point> longer;
    for (const Point& point : points) {
      for (const std::string& value : values) {
        RunConfig changes;
        FSL_RETURN_IF_ERROR(
            ParseSetting(field, value, "--grid, " + field, changes));
        longer.push_back(point);
        longer.back().settings.push_back(field + "=" + value);
        Override(changes, longer.back().changes);
      }
    }
    points = std::move(longer);
  }
  return points;
}

}  // namespace fsl
