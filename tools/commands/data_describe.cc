#include "tools/commands/data_describe.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "fsl/base/status.h"
#include "fsl/importers/pictures/contact_sheet.h"
#include "gflags/gflags.h"

DEFINE_string(contact_sheet, "",
              "A .png file to write a sample of the images to.");

namespace fsl {
namespace {

std::string DescribeClasses(const std::vector<PackClass>& classes) {
  if (classes.empty()) return "no classes";
  int64_t images = 0;
  for (const PackClass& each : classes) images += each.count;
  const auto [least, most] =
      std::ranges::minmax(classes, {}, &PackClass::count);
  return absl::StrCat(
      classes.size(), classes.size() == 1 ? " class, " : " classes, ", images,
      " images, ", least.count,
      least.count == most.count ? "" : absl::StrCat(" to ", most.count),
      " a class");
}

}  // namespace

std::string DescribePack(const std::string& name, const Pack& pack) {
  const PackInfo& info = pack.info();
  std::string text;
  const auto add = [&](std::string_view label, const auto&... parts) {
    absl::StrAppendFormat(&text, "%-12s %s\n", label, absl::StrCat(parts...));
  };
  add("name", name);
  if (!info.benchmark.empty()) add("benchmark", info.benchmark);
  add("all", DescribeClasses(info.classes));
  for (const Split split : kSplits) {
    add(SplitName(split), DescribeClasses(pack.Classes(split)));
  }
  add("size", info.size, " x ", info.size,
      ", from sources with a shorter side of up to ", info.largest_source);
  add("resize", info.resize_rule);
  if (info.range) add("range", info.range->low, " to ", info.range->high);
  add("fingerprint", info.fingerprint);
  for (const std::string& departure : info.departures)
    add("departure", departure);
  return text;
}

absl::Status CheckContactSheetFlag() {
  if (FLAGS_contact_sheet.empty() || FLAGS_contact_sheet.ends_with(".png"))
    return absl::OkStatus();
  return InputError("--contact_sheet=", FLAGS_contact_sheet,
                    " must end in .png.");
}

absl::Status WriteContactSheetIfAsked(const Pack& pack) {
  if (FLAGS_contact_sheet.empty()) return absl::OkStatus();
  return WriteContactSheet(pack, FLAGS_contact_sheet);
}

}  // namespace fsl
