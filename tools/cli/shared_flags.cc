#include "tools/cli/shared_flags.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "fsl/base/status.h"

DEFINE_string(scale, "",
              "demo (built-in data, minutes), small (real data, Conv4, fit for "
              "a CPU) or paper (the paper's protocol). By default a table runs "
              "at demo, or at small with --dataset, and a report has all.");
DEFINE_string(
    only, "",
    "Only the cells whose \"row / column\" label contains this text; "
    "^ and $ stand for its ends. In bench, the workloads whose name does.");
DEFINE_string(seeds, "0", "Training seeds, such as 0,1,2.");
DEFINE_string(set, "",
              "Config fields to change, such as 'train { steps: 100 }'.");
DEFINE_string(name, "", "The name to give what is imported.");
DEFINE_string(
    format, "md",
    "md or csv; for rows also json, and for a report also latex or html.");
DEFINE_string(stage, "", "pretrain, train or eval.");
DEFINE_bool(all_seeds, false,
            "Add the runs that differ from these in the training seed alone.");
DEFINE_string(out, "", "The file or folder to write.");
DEFINE_bool(dry_run, false, "Print the plan, and do none of it.");
DEFINE_bool(json, false, "Print JSON.");
DEFINE_string(
    device, "auto",
    "auto, cpu, cuda or cuda:N. fsl run takes several, such as cuda:0,cuda:2, "
    "and with auto every GPU; other commands use the first.");
DEFINE_int32(threads, 0, "CPU threads; 0 takes one for each core.");
DEFINE_string(bands, "",
              "The pictures' bands for red, green and blue, such as 4,3,2, or "
              "one for grey. They count from 1.");
DEFINE_string(range, "",
              "The values of black and white in pictures of more than 8 bits, "
              "such as 0,4095. By default they are measured.");

namespace fsl {

absl::StatusOr<std::vector<uint32_t>> SeedsFromFlags() {
  std::vector<uint32_t> seeds;
  for (const absl::string_view item : absl::StrSplit(FLAGS_seeds, ',')) {
    uint32_t seed = 0;
    if (!absl::SimpleAtoi(item, &seed) || std::ranges::count(seeds, seed) > 0) {
      return InputError("--seeds=", FLAGS_seeds,
                        " must list different whole numbers, such as 0,1,2.");
    }
    seeds.push_back(seed);
  }
  return seeds;
}

absl::StatusOr<std::vector<int>> BandsFromFlags() {
  std::vector<int> bands;
  if (FLAGS_bands.empty()) return bands;
  bool sound = true;
  for (const absl::string_view item : absl::StrSplit(FLAGS_bands, ','))
    sound &= absl::SimpleAtoi(item, &bands.emplace_back()) && bands.back() > 0;
  if (sound && (bands.size() == 1 || bands.size() == 3)) return bands;
  return InputError("--bands=", FLAGS_bands,
                    " must be one or three numbers from 1, such as 4,3,2.");
}

absl::StatusOr<std::optional<ValueRange>> RangeFromFlags() {
  if (FLAGS_range.empty()) return std::nullopt;
  const std::pair<std::string, std::string> ends =
      absl::StrSplit(FLAGS_range, absl::MaxSplits(',', 1));
  ValueRange range;
  if (absl::SimpleAtod(ends.first, &range.low) &&
      absl::SimpleAtod(ends.second, &range.high) && range.low < range.high &&
      std::isfinite(range.high - range.low))
    return range;
  return InputError("--range=", FLAGS_range,
                    " must be a number and a larger one, such as 0,4095.");
}

absl::Status CheckOut() {
  if (std::error_code absent; !std::filesystem::exists(FLAGS_out, absent))
    return absl::OkStatus();
  std::string start(16, ' ');
  if (std::filesystem::is_regular_file(FLAGS_out)) {
    std::ifstream(FLAGS_out).read(start.data(), std::ssize(start));
    if (!start.starts_with("SQLite format 3")) return absl::OkStatus();
  }
  return InputError("--out=", FLAGS_out,
                    " is a database or no plain file. Name another.");
}

}  // namespace fsl
