#!/usr/bin/env bash
# Usage: own_method_test.sh OWN_FSL FSL TABLE
#
# A program with a learner of its own runs a table, and fsl reads its records.
set -euo pipefail

own=$1 fsl=$2 table=$3
db=--db=${TEST_TMPDIR:-$PWD}/fsl.db
brief='--set=input { size: 16 } pretrain { epochs: 0.2 } train { steps: 2 } eval { episodes: 9 allow_collapse: true }'

# Usage: has PATTERN COMMAND...
has() {
  local said
  said=$("${@:2}" 2>&1) || true
  [[ $said =~ $1 ]] || { echo "No \"$1\" in: $said" >&2 && exit 1; }
}

has 'COSINE +The class mean' "$own" list learners
has 'initial_scale: 5 +# [^ ]*own_table.textproto, row' "$own" run "$table" --explain
has 'kind is COSINE, which this program lacks|no field named "cosine"' "$fsl" run "$table" "$db"
has 'Cosine +\| [0-9]+\.[0-9]+ ±' "$own" run "$table" "$db" "$brief" --seeds=0,1,2
has 'own_table,.*Cosines beat distances.*,Cosine,ProtoNet,accuracy' "$fsl" report "$db" --format=csv --claims
has 'job .*own_table.textproto' "$own" submit "$table" "$db" --dry_run
has 'fsl run own_table.textproto --scale=small' "$fsl" report "$db"

# No file takes another table's place.
other=${TEST_TMPDIR:-$PWD}/other.textproto
sed 's/title: "/&Not /; s/"ProtoNet"/"A"/; s/"Cosine"/"B"/' "$table" >"$other"
has 'has another table called own_table' "$own" run "own_table=$other" "$db" "$brief"
has 'differs from the built-in table llc_table3' "$own" run "llc_table3=$other" "$db" "$brief"
has '"foreign" is not a setting' "$own" run "$table" "$db" '--set=learner { foreign: "x" }'
