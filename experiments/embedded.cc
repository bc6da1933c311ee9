#include "experiments/embedded.h"

#include <algorithm>
#include <cstdlib>

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "experiments/embedded_files.h"
#include "fsl/base/status.h"
#include "fsl/config/text.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

std::string NameOf(const EmbeddedFile& file) {
  return absl::StrReplaceAll(
      file.path, {{"experiments/", ""}, {".textproto", ""}, {"/", "_"}});
}

absl::StatusOr<Presets> BuiltInPresets() {
  Presets all;
  for (const auto& [path, text] : kPresetFiles) {
    Presets some;
    FSL_RETURN_IF_ERROR(ParseText(text, path, some));
    for (Presets::Preset& preset : *some.mutable_preset())
      preset.set_file(path);
    all.MergeFrom(some);
  }
  return all;
}

absl::Status AddTables(const std::string& table,
                       std::vector<Experiment>& found) {
  const size_t before = found.size();
  for (const EmbeddedFile& file : kTableFiles) {
    const bool of_a_paper =
        std::ranges::count(std::string_view(file.path), '/') > 1;
    if (table != NameOf(file) && !(table == kEverything && of_a_paper))
      continue;
    found.push_back({.name = NameOf(file), .file = file.path});
    FSL_RETURN_IF_ERROR(ParseText(file.text, file.path, found.back().table));
  }
  if (found.size() > before) return absl::OkStatus();

  const size_t equals = table.find_first_of("=/");
  const bool named = equals > 0 && equals != std::string::npos &&
                     table[equals] == '=' && !fs::exists(table);
  const fs::path file = named ? table.substr(equals + 1) : table;
  if (!fs::is_regular_file(file)) {
    return InputError(file.string(),
                      " is no file, and no built-in table. Those are ",
                      absl::StrJoin(TableNames(), ", "), ".");
  }
  Experiment& own = found.emplace_back(named ? table.substr(0, equals)
                                             : file.stem().string());
  own.file = file;
  FSL_RETURN_IF_ERROR(ParseTextFile(file, own.table));
  // It would take that table's place in the database.
  for (const EmbeddedFile& built_in : kTableFiles) {
    if (own.name != NameOf(built_in)) continue;
    Table same;
    FSL_RETURN_IF_ERROR(ParseText(built_in.text, built_in.path, same));
    if (ToText(same) == ToText(own.table)) return absl::OkStatus();
    return InputError(own.file, " differs from the built-in table ", own.name,
                      ". Rename it, or give it as NAME=FILE.");
  }
  own.table.set_given_as((own.name == file.stem() ? "" : own.name + "=") +
                         file.filename().string());
  return absl::OkStatus();
}

}  // namespace

const char* Gnuplot() {
  const char* own = std::getenv("FSL_GNUPLOT");
  return own != nullptr ? own : kGnuplot;
}

std::vector<std::string> TableNames() {
  std::vector<std::string> names;
  std::ranges::transform(kTableFiles, std::back_inserter(names), NameOf);
  return names;
}

absl::StatusOr<std::vector<Experiment>> FindExperiments(
    std::span<const std::string> tables) {
  FSL_ASSIGN_OR_RETURN(const Presets presets, BuiltInPresets());
  std::vector<Experiment> found, distinct;
  for (const std::string& table : tables)
    FSL_RETURN_IF_ERROR(AddTables(table, found));
  for (Experiment& each : found) {
    const auto same = std::ranges::find(distinct, each.name, &Experiment::name);
    each.presets = presets;
    if (same == distinct.end()) {
      distinct.push_back(each);
    } else if (same->file != each.file) {
      return InputError(same->file, " and ", each.file, " are both called ",
                        each.name, ". Give one as NAME=FILE.");
    }
  }
  return distinct;
}

}  // namespace fsl
