"""Times `fsl bench` and its PyTorch peers in turn, and prints a table of medians."""

import argparse
import json
import os
import statistics
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

Row = dict[str, Any]  # of `fsl bench --json`

# The first of each is PyTorch as users write it.
PEERS = {
    "llc_conv4_first_order": ["eager", "channels_last", "vmap", "compiled"],
    "llc_conv4_second_order": ["eager", "channels_last", "vmap"],
    "llc_resnet12": ["eager", "channels_last", "vmap", "compiled"],
    "mlmt_wrn": ["eager", "channels_last", "compiled"],
    "metaoptnet_head": ["eager"],
    "eval_protonet": ["eager", "cached", "channels_last", "compiled"],
}

# PyTorch then keeps freed memory, as fsl does. It is slower without them.
ALLOCATOR = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": "8000000000"}


@dataclass(frozen=True)
class Timing:
    seconds: float
    gigabytes: float


def run(command: list[str], environment: dict[str, str]) -> tuple[Any, float]:
    """The JSON that a command prints, or None if it fails, and its peak resident gigabytes."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | environment) as child:
        assert child.stdout
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    return json.loads(output) if status == 0 else None, usage.ru_maxrss * 1024 / 1e9


def measure(name: str, options: argparse.Namespace) -> tuple[Row, dict[str, list[Timing]]] | None:
    """fsl's description of the workload, and each program's timings. A failed peer has none."""
    seconds = f"--seconds={options.seconds}"
    bench = [options.fsl, "bench", "--json", f"--only={name}", seconds]
    bench += [f"--{flag}={getattr(options, flag)}" for flag in ("device", "threads", "paper_sizes")]
    trains = name.startswith(("llc", "mlmt"))
    timings: dict[str, list[Timing]] = defaultdict(list)
    for _ in range(options.rounds):
        for precision in ["float32", "bfloat16"] if trains else ["float32"]:
            rows, memory = run([*bench, f"--precision={precision}"], {})
            if rows is None:
                return None
            timings[f"fsl, {precision}"].append(Timing(rows[0]["seconds_per_step"], memory))
        for variant in PEERS[name][: 1 if options.eager_only else None]:
            peer = [sys.executable, "-m", "tools.bench.peers.run", variant, json.dumps(rows[0])]
            took, memory = run([*peer, seconds], ALLOCATOR)
            print(f"{name}, PyTorch {variant}: {took or 'failed'}", file=sys.stderr)
            timings[f"PyTorch, {variant}"] += [Timing(took, memory)] if took else []
    return rows[0], timings


def table_lines(row: Row, timings: dict[str, list[Timing]]) -> list[str]:
    medians = {p: statistics.median(t.seconds for t in ts) for p, ts in timings.items() if ts}
    eager = medians.get("PyTorch, eager")
    best = min((s for p, s in medians.items() if p.startswith("PyTorch")), default=None)
    lines = []
    for program, runs in timings.items():
        cells = ["failed", "", "", "", ""]
        if seconds := medians.get(program):
            cells = [
                f"{seconds:.3g}",
                *(f"{other / seconds:.2f}" if other else "" for other in (eager, best)),
                f"{row['gflop'] / seconds / row['peak_gflops']:.0%}" if row["gflop"] else "",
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
    options = parser.parse_args()
    names = [name for name in PEERS if options.only in name]
    if not names:
        parser.error(f"--only leaves no workload. There are: {', '.join(PEERS)}.")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1.")

    results = [result for name in names if (result := measure(name, options))]
    if not results:
        sys.exit("fsl bench failed.")
    machine = results[0][0]
    print("{device_name}, {threads} threads, peak {peak_gflops:.0f} GFLOP/s\n".format(**machine))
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
