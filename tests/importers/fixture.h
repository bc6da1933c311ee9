#ifndef TESTS_IMPORTERS_FIXTURE_H_
#define TESTS_IMPORTERS_FIXTURE_H_

#include <filesystem>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "fsl/base/files.h"
#include "fsl/importers/import.h"
#include "tests/importers/pictures.h"
#include "tests/packs/scratch.h"

namespace fsl {

inline const std::filesystem::path kSamples = "tests/formats/samples";

// "name:images:split" for each class.
inline std::string Summary(const absl::StatusOr<Pack>& pack) {
  if (!pack.ok()) return std::string(pack.status().message());
  return absl::StrJoin(
      pack->info().classes, " ", [](auto* out, const PackClass& c) {
        absl::StrAppend(out, c.name, ":", c.count, ":", SplitName(c.split));
      });
}

class FormsTest : public ScratchTest {
 protected:
  // A sample, or else a path in the test's folder.
  absl::StatusOr<Pack> Import(const std::string& source) {
    options_.source = std::filesystem::exists(kSamples / source)
                          ? kSamples / source
                          : Path(source);
    notes_.clear();
    return ImportDataset(options_);
  }
  void Copy(const std::string& sample, const std::string& name) {
    Write(name, ReadFile(kSamples / sample, 1 << 20).value());
  }
  void Pictures(const std::vector<std::string>& names) {
    for (const std::string& name : names) Write(name, Grey(++level_));
  }

  std::vector<std::string> notes_;
  ImportOptions options_ = {
      .data_dir = Path("data"),
      .name = "set",
      .size = 8,
      .overwrite = true,
      .note = [this](const std::string& note) { notes_.push_back(note); }};
  int level_ = 0;
};

}  // namespace fsl

#endif  // TESTS_IMPORTERS_FIXTURE_H_
