"""Times one of `fsl bench`'s workloads in PyTorch, and prints the median seconds a step."""

import argparse
import json
import statistics
import time
from collections.abc import Callable

import torch

from tools.bench.peers import evaluation, networks
from tools.bench.peers.llc import llc
from tools.bench.peers.mlmt import mlmt
from tools.bench.peers.pretraining import pretraining
from tools.bench.peers.setting import Setting, Step
from tools.bench.peers.svm import svm_head

STEPS: dict[str, Callable[[Setting], Step]] = {
    "llc_conv4_first_order": lambda s: llc(networks.conv4(), 64, s, second_order=False),
    "llc_conv4_second_order": lambda s: llc(networks.conv4(), 64, s, second_order=True),
    "llc_resnet12": lambda s: llc(networks.resnet12(), 640, s, second_order=False),
    "mlmt_wrn": mlmt,
    "pretrain_conv4": pretraining,
    "metaoptnet_head": svm_head,
    "eval_protonet": evaluation.protonet,
    "eval_maml": evaluation.maml,
}


def median_seconds(step: Step, budget: float) -> float:
    """By fsl's rule: after one step to warm up, as many as begin within the budget."""
    step()
    times: list[float] = []
    while not times or sum(times) < budget:
        start = time.perf_counter()
        step()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variant")
    parser.add_argument("row", type=json.loads, help="one object of `fsl bench --json`")
    parser.add_argument("--seconds", type=float, default=3)
    arguments = parser.parse_args()
    row = arguments.row
    torch.manual_seed(0)
    torch.set_num_threads(row["threads"])
    torch.set_default_device(row["device"] if row["device"] != "cpu" else None)
    step = STEPS[row["name"]](Setting(arguments.variant, **row["shape"]))
    # A default device slows every call, which users do not pay for.
    torch.set_default_device(None)
    thinned = (row["name"], arguments.variant) == ("eval_protonet", "eager")
    print(median_seconds(step, arguments.seconds) * (evaluation.THINNING if thinned else 1))


if __name__ == "__main__":
    main()
