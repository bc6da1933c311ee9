#!/usr/bin/env bash
# Each part of the protocol must round as its published pre-training did.
set -euo pipefail

export FSL_PROGRAMS=$TEST_TMPDIR/programs
mkdir "$FSL_PROGRAMS"
cat >"$TEST_TMPDIR/table" <<'END'
#!/usr/bin/env bash
echo "$MKL_CBWR ${ATEN_CPU_CAPABILITY:-native}"
END
chmod +x "$TEST_TMPDIR/table"
for name in llc_table{2,3,5,6,7,9} llc_figure4 mlmt_table{2,3} mlmt_figure3 table1_mini; do
  ln -s ../table "$FSL_PROGRAMS/$name"
done
printf '#!/usr/bin/env bash\n' >"$FSL_PROGRAMS/fsl"
chmod +x "$FSL_PROGRAMS/fsl"

# Usage: expect PART ROUNDING
expect() {
  diff <(experiments/protocol "$1" | sort -u) <(echo "$2")
}

expect llc "COMPATIBLE native"
expect mlmt "COMPATIBLE native"
expect ablations "COMPATIBLE avx2"
expect rest "COMPATIBLE avx2"
