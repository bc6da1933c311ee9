"""Times `fsl bench` and its PyTorch peers in turn, and prints a table of medians."""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Row = dict[str, Any]  # of `fsl bench --json`

# The first of each is PyTorch as users write it.
PEERS = {
    "llc_conv4_first_order": ["eager", "channels_last", "vmap", "compiled", "autocast"],
    "llc_conv4_second_order": ["eager", "channels_last", "vmap", "autocast"],
    "llc_resnet12": ["eager", "channels_last", "vmap", "compiled", "autocast"],
    "mlmt_wrn": ["eager", "channels_last", "compiled", "autocast"],
    "pretrain_conv4": ["eager", "channels_last", "compiled", "autocast"],
    "metaoptnet_head": ["eager"],
    "eval_protonet": ["eager", "cached", "channels_last", "compiled"],
    "eval_maml": ["eager", "channels_last", "compiled"],
    "demo": [],
}
MODES = {
    "float32": ["--precision=float32"],
    "bfloat16": ["--precision=bfloat16"],
    "recompute": ["--precision=float32", "--set=backbone { recompute: true }"],
}
ESTIMATE = "--dry_run"

# PyTorch then keeps freed memory, as fsl does. It is slower without them.
ALLOCATOR = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": "8000000000"}


@dataclass(frozen=True)
class Timing:
    seconds: float
    gigabytes: float


Timings = dict[str, list[Timing]]  # by program


def run(command: list[str], environment: dict[str, str]) -> tuple[str | None, float]:
    """What a command prints, or None if it fails, and its peak resident gigabytes."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | environment) as child:
        assert child.stdout
        output = child.stdout.read().decode()
        _, status, usage = os.wait4(child.pid, 0)
    return output if status == 0 else None, usage.ru_maxrss * 1024 / 1e9


def multiplies_in_bfloat16(device: str) -> bool:
    """Elsewhere autocast is imitated, and far slower than float32."""
    return device != "cpu" or "avx512_bf16" in Path("/proc/cpuinfo").read_text()


def modes(name: str, options: argparse.Namespace) -> list[str]:
    trains = "autocast" in PEERS[name]
    has = {"float32": True, "bfloat16": trains, "recompute": name == "mlmt_wrn"}
    return [mode for mode in MODES if has[mode] and mode not in options.skip]


def measure_demo(options: argparse.Namespace) -> tuple[Row, Timings] | None:
    """The README's first command, from nothing to its table."""
    timings: Timings = defaultdict(list)
    for _ in range(options.rounds):
        with tempfile.TemporaryDirectory() as folder:
            demo = [options.fsl, "run", "table1_mini", f"--db={folder}/fsl.db"]
            demo += [f"--device={options.device}", f"--threads={options.threads}"]
            plan, _ = run([*demo, "--dry_run"], {})
            start = time.perf_counter()
            table, memory = run(demo, {})
        if plan is None or table is None:
            return None
        timings["fsl, float32"].append(Timing(time.perf_counter() - start, memory))
        count, unit, gigabytes = re.findall(r"in about (\S+) (s|min) and (\S+) GB", plan)[0]
        timings[f"{ESTIMATE}, float32"].append(
            Timing(float(count) * (60 if unit == "min" else 1), float(gigabytes))
        )
    return {"name": "demo", "gflop": 0}, timings


def measure(name: str, options: argparse.Namespace) -> tuple[Row, Timings] | None:
    """fsl's description of the workload, and each program's timings. A failed peer has none."""
    if name == "demo":
        return measure_demo(options)
    seconds = f"--seconds={options.seconds}"
    bench = [options.fsl, "bench", "--json", f"--only={name}", seconds]
    bench += [f"--{flag}={getattr(options, flag)}" for flag in ("device", "threads", "paper_sizes")]
    timings: Timings = defaultdict(list)
    for _ in range(options.rounds):
        for mode in modes(name, options):
            output, memory = run([*bench, *MODES[mode]], {})
            if output is None:
                return None
            (row,) = json.loads(output)
            timings[f"fsl, {mode}"].append(Timing(row["seconds_per_step"], memory))
            if mode != "bfloat16" and row["estimated_seconds"]:
                estimate = Timing(row["estimated_seconds"], row["estimated_gigabytes"])
                timings[f"{ESTIMATE}, {mode}"].append(estimate)
        for variant in PEERS[name][: 1 if options.eager_only else None]:
            if variant in options.skip:
                continue
            if variant == "autocast" and not multiplies_in_bfloat16(row["device"]):
                continue
            peer = [sys.executable, "-m", "tools.bench.peers.run", variant, json.dumps(row)]
            took, memory = run([*peer, seconds], ALLOCATOR)
            print(f"{name}, PyTorch {variant}: {(took or 'failed').strip()}", file=sys.stderr)
            timings[f"PyTorch, {variant}"] += [Timing(float(took), memory)] if took else []
    return row, timings


def table_lines(row: Row, timings: Timings) -> list[str]:
    medians = {p: statistics.median(t.seconds for t in ts) for p, ts in timings.items() if ts}
    eager = medians.get("PyTorch, eager")
    lines = []
    for program, runs in timings.items():
        # Only bfloat16 is held against bfloat16.
        narrow = program.endswith(("bfloat16", "autocast"))
        peers = [p for p in medians if p.startswith("PyTorch") and (narrow or "autocast" not in p)]
        best = min((medians[p] for p in peers), default=None)
        cells = ["failed", "", "", "", ""]
        if seconds := medians.get(program):
            ran = not program.startswith(ESTIMATE)
            cells = [
                f"{seconds:.3g}",
                *(f"{other / seconds:.2f}" if other and ran else "" for other in (eager, best)),
                f"{row['gflop'] / seconds / row['peak_gflops']:.0%}"
                if row["gflop"] and ran
                else "",
                f"{max(t.gigabytes for t in runs):.2f}",
            ]
        lines.append("| " + " | ".join([row["name"], program, *cells]) + " |")
    return lines


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/bench/compare", description=__doc__)
    parser.add_argument("fsl", help=argparse.SUPPRESS)
    parser.add_argument("--only", default="", help="the workloads whose name contains this")
    parser.add_argument("--rounds", type=int, default=3, help="how often each program runs")
    parser.add_argument("--seconds", type=float, default=3, help="as for fsl bench")
    parser.add_argument("--device", default="auto", help="likewise")
    parser.add_argument("--threads", type=int, default=0, help="likewise")
    parser.add_argument("--paper_sizes", action="store_true", help="likewise")
    parser.add_argument("--eager_only", action="store_true", help="leave out the other peers")
    peers = sorted({peer for each in PEERS.values() for peer in each})
    parser.add_argument(
        "--skip",
        nargs="+",
        default=[],
        choices=["bfloat16", "recompute", *peers],
        help="leave out these of fsl's modes and of the peers",
    )
    options = parser.parse_args()
    names = [name for name in PEERS if options.only in name]
    if options.paper_sizes and "demo" in names:
        names.remove("demo")
    if not names:
        parser.error(f"--only leaves no workload. There are: {', '.join(PEERS)}.")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1.")

    results = [result for name in names if (result := measure(name, options))]
    if not results:
        sys.exit("fsl bench failed.")
    if "device_name" in (first := results[0][0]):
        print("{device_name}, {threads} threads, peak {peak_gflops:.0f} GFLOP/s\n".format(**first))
    print(
        "| Workload | Program | Seconds a step | Against eager | Against the best peer "
        "| Share of peak | Host memory, GB |\n|---|---|---|---|---|---|---|"
    )
    for result in results:
        print(*table_lines(*result), sep="\n")
    if len(results) < len(names):
        sys.exit("fsl bench failed on the other workloads.")


if __name__ == "__main__":
    main()
