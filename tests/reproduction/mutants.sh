#!/usr/bin/env bash
# Usage: tests/reproduction/mutants.sh
#
# Shows that the reproduction test can fail: it breaks each paper's loss in
# several ways, one at a time, and expects the test to catch each. It edits the
# sources in place and restores them, so run nothing else in the checkout.
set -euo pipefail

cd "$(dirname "$0")/../.."
original=$(mktemp)
file=
trap '[[ -z $file ]] || cp "$original" "$file"; rm "$original"' EXIT
missed=0

# Exits with 3 if the test was built and failed.
check() {
  tools/bazel test //tests/reproduction:reproduction_test --test_filter='*EachLossTerm*' &>/dev/null
}

# Usage: mutant FAULT FILE OLD NEW
mutant() {
  local status=0 text
  cp "fsl/objectives/$2" "$original"
  file=fsl/objectives/$2
  text=$(<"$file")
  printf '%s\n' "${text/"$3"/"$4"}" >"$file"
  check || status=$?
  cp "$original" "$file"
  if ((status == 3)); then
    echo "caught: $1"
  else
    echo "MISSED: $1 (Bazel's status is $status)"
    missed=1
  fi
}

check || { echo "The test fails as it is." >&2 && exit 2; }
mutant "LLC, the sign of L_CK" llc.cc 'return -Similarity(' 'return Similarity('
mutant "LLC, no L_CK" llc.cc 'config_.gamma()}' '0}'
mutant "MLMT, the sign of the reversal" mda.cc ', ReversalCoefficient(' ', -ReversalCoefficient('
mutant "MLMT, the sign of MDD's target term" mda.cc '- target_disparity' '+ target_disparity'
mutant "MLMT, no MDA" mlmt.cc 'config_.mda().weight()}' '0}'
mutant "MLMT, the sign of MKD" mlmt.cc 'config_.mkd().weight()}' '-config_.mkd().weight()}'
mutant "MLMT, no gradient from MKD" mlmt.cc '{"mkd", mkd,' '{"mkd", mkd.detach(),'
exit "$missed"
