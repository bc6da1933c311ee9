#include "tools/cli/arguments.h"

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <utility>

#include "absl/strings/str_join.h"
#include "fsl/base/status.h"
#include "gflags/gflags.h"

namespace fsl {
namespace {

std::optional<gflags::CommandLineFlagInfo> FindFlag(const std::string& name) {
  gflags::CommandLineFlagInfo info;
  if (!gflags::GetCommandLineFlagInfo(name.c_str(), &info)) return std::nullopt;
  return info;
}

// The value stays unset where the next argument must supply it.
Arguments::Flag ReadFlag(std::string_view text) {
  text.remove_prefix(text.starts_with("--") ? 2 : 1);
  const size_t equals = text.find('=');
  Arguments::Flag flag;
  flag.name = text.substr(0, equals);
  if (equals != std::string_view::npos) flag.value = text.substr(equals + 1);

  if (const auto info = FindFlag(flag.name)) {
    flag.name = info->name;  // gflags reads "data-dir" as "data_dir"
    if (info->type == "bool" && !flag.value) flag.value = "true";
  } else if (flag.name.starts_with("no") && !flag.value) {
    const auto negated = FindFlag(flag.name.substr(2));
    if (negated && negated->type == "bool") return {negated->name, "false"};
  }
  return flag;
}

}  // namespace

Arguments SplitArguments(std::span<const std::string> line) {
  Arguments arguments;
  for (auto next = line.begin(); next != line.end();) {
    const std::string& text = *next++;
    if (text == "--") {
      arguments.words.insert(arguments.words.end(), next, line.end());
      break;
    }
    if (text == "--help" || text == "-help" || text == "-h") {
      arguments.help = true;
    } else if (text == "--version" || text == "-version") {
      arguments.version = true;
    } else if (text.size() < 2 || text[0] != '-') {
      arguments.words.push_back(text);
    } else {
      Arguments::Flag flag = ReadFlag(text);
      if (!flag.value && FindFlag(flag.name) && next != line.end() &&
          !next->starts_with("--")) {
        flag.value = *next++;
      }
      arguments.flags.push_back(std::move(flag));
    }
  }
  return arguments;
}

absl::Status SetFlags(std::span<const Arguments::Flag> flags,
                      std::span<const std::string> allowed) {
  for (const auto& [name, value] : flags) {
    const auto info = FindFlag(name);
    if (!info || std::ranges::find(allowed, name) == allowed.end()) {
      return InputError(
          "unknown flag --", name, "; this command takes ",
          allowed.empty() ? "none" : "--" + absl::StrJoin(allowed, ", --"));
    }
    if (!value) return InputError("--", name, " needs a value");
    if (name == "set" || name == "only" || name == "grid" || name == "sbatch") {
      // Users expect these to add up, and the last would silently win.
      if (std::ranges::count(flags, name, &Arguments::Flag::name) > 1) {
        return InputError("--", name, " is given twice; give it once");
      }
    }
    if (gflags::SetCommandLineOption(name.c_str(), value->c_str()).empty()) {
      return InputError("'", *value, "' is not a value for --", name, " (",
                        info->type, "): ", info->description);
    }
  }
  return absl::OkStatus();
}

}  // namespace fsl
