#!/usr/bin/env bash
# Usage: embed.sh GNUPLOT TABLES PRESETS
#
# Prints the definitions of embedded_files.h. The last two are lists of files.
set -euo pipefail

files() {
  echo "const std::initializer_list<fsl::EmbeddedFile> fsl::$1 = {"
  for file in $2; do
    printf '{"experiments/%s", R"fsl(%s\n)fsl"},\n' "${file##*experiments/}" "$(<"$file")"
  done
  echo '};'
}

echo '#include "experiments/embedded_files.h"'
printf 'const char* const fsl::kGnuplot = R"fsl(%s)fsl";\n' "$(readlink -f "$1")"
files kTableFiles "$(tr ' ' '\n' <<<"$2" | sort -V)"
files kPresetFiles "$3"
