#!/usr/bin/env bash
# Usage: embed.sh FILE
#
# Prints the definition of shipped.h.
set -euo pipefail

echo '#include "fsl/weights/shipped.h"'
echo 'std::string_view fsl::ShippedConv4() { return {'
od --address-radix=n --format=x1 --output-duplicates --width=64 "$1" | sed 's/ /\\x/g; s/.*/"&"/'
echo ", $(wc --bytes <"$1")}; }"
