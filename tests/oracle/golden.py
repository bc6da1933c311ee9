"""Test data by formula, and the format of the golden files."""

import json
import math
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

Config = dict[str, Any]  # a config message, as JSON
Case = dict[str, Any]

torch.set_default_dtype(torch.float64)
torch.set_num_threads(1)


def noise(name: str, *shape: int) -> Tensor:
    """Values in [-1, 1) that depend on the name and the flat index alone."""
    seed = 0xCBF29CE484222325
    for byte in name.encode():
        seed = (seed ^ byte) * 0x100000001B3 % 2**64
    x = np.arange(math.prod(shape), dtype=np.uint64) + np.uint64(seed)
    for _ in range(3):
        x *= np.uint64(0xD6E8FEB86659FD93)
        x ^= x >> np.uint64(32)
    return torch.from_numpy((x >> np.uint64(11)) * 2.0**-52 - 1).reshape(shape)


def weight(name: str, shape: torch.Size) -> Tensor:
    u = noise(name, *shape)
    if len(shape) > 1:
        return u * 2 / math.sqrt(math.prod(shape[1:]))
    if name.endswith(("bias", "running_mean")):
        return 0.2 * u
    return 1 + 0.5 * u


def fsl_name(name: str) -> str:
    """What the C++ calls a tensor of a state dict."""
    for ours, theirs in (("ih", "input"), ("hh", "hidden")):
        for kind in ("weight", "bias"):
            name = name.replace(f"lstm.{kind}_{ours}_l0_reverse", f"backward.{theirs}.{kind}")
            name = name.replace(f"lstm.{kind}_{ours}_l0", f"forward.{theirs}.{kind}")
            name = name.replace(f"reader.{kind}_{ours}", f"reader.{theirs}.{kind}")
    return name


def fill[Module: nn.Module](model: Module) -> Module:
    """Sets every tensor by formula, except the two that a config initialises."""
    for name, tensor in model.state_dict().items():
        if tensor.is_floating_point() and name not in ("head.scale", "head.log_variance"):
            tensor.copy_(weight(fsl_name(name), tensor.shape))
    return model


def digest(tensor: Tensor) -> list[float]:
    """The size, the norm and two projections."""
    x = tensor.detach().flatten().double()
    values = [x.norm(), x @ noise("probe0", len(x)), x @ noise("probe1", len(x))]
    return [len(x), *(float(f"{v:.10e}") if abs(v) > 1e-12 else 0 for v in values)]


def gradients(loss: Tensor, model: nn.Module) -> dict[str, Tensor]:
    names, parameters = zip(*model.named_parameters(), strict=True)
    grads = torch.autograd.grad(loss, parameters, materialize_grads=True)
    return {f"d/{fsl_name(name)}": grad for name, grad in zip(names, grads, strict=True)}


def statistics(model: nn.Module) -> dict[str, Tensor]:
    return {name: b.clone() for name, b in model.named_buffers() if b.is_floating_point()}


def write(name: str, cases: dict[str, Case]) -> None:
    """Writes golden/NAME.json, a case a line, with the tensors under "expected" as digests."""
    lines = []
    for label, case in cases.items():
        expected = {key: digest(tensor) for key, tensor in case["expected"].items()}
        text = json.dumps({**case, "expected": expected}, separators=(",", ":"), allow_nan=False)
        lines.append(f'"{label}":{text}')
    path = Path(__file__).parent / "golden" / f"{name}.json"
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")
