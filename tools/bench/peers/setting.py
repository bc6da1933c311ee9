"""What the peers' steps share."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor, nn

WAYS = 5

Step = Callable[[], None]


@dataclass(frozen=True)
class Setting:
    """A way of using PyTorch, and the `shape` that `fsl bench --json` states."""

    variant: str
    size: int
    shots: int
    queries: int
    views: int
    inner_steps: int
    episodes: int

    @property
    def layout(self) -> torch.memory_format:
        eager = self.variant in ("eager", "cached")
        return torch.contiguous_format if eager else torch.channels_last

    def images(self, count: int) -> Tensor:
        """Made beforehand, so a peer spends no time on sampling or augmentation."""
        return torch.randn(count, 3, self.size, self.size).contiguous(memory_format=self.layout)

    def prepare(self, network: nn.Module) -> nn.Module:
        network = network.to(memory_format=self.layout)
        return torch.compile(network) if self.variant == "compiled" else network


def labels(ways: int, each: int, device: torch.device | None = None) -> Tensor:
    return torch.arange(ways * each, device=device) // each


def distances(a: Tensor, b: Tensor) -> Tensor:
    return (a[:, None] - b).square().sum(-1)


def training(model: nn.Module, loss: Callable[[], Tensor], setting: Setting) -> Step:
    device = torch.get_default_device().type
    optimizer = torch.optim.SGD(model.parameters(), 0.001, 0.9, weight_decay=5e-4, nesterov=True)

    def step() -> None:
        optimizer.zero_grad()
        with torch.autocast(device, torch.bfloat16, enabled=setting.variant == "autocast"):
            value = loss()
        value.backward()
        optimizer.step()
        value.item()

    return step
