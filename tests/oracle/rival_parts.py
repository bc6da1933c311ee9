"""What the rivals' oracles share: weights by name, and the same random draws as the C++."""

import math
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from backbones import Vit, make_encoder, pool
from golden import fill, weight
from torch import Tensor, nn
from torch.func import functional_call

MASK, GOLDEN = 2**64 - 1, 0x9E3779B97F4A7C15


def mix(x):
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 & MASK
    x = (x ^ x >> 27) * 0x94D049BB133111EB & MASK
    return x ^ x >> 31


@dataclass(frozen=True)
class Key:
    """SplitMix64, forked by labels."""

    state: int = 0

    def fork(self, *labels):
        key = self
        for label in labels:
            if isinstance(label, str):
                key = key.fork(~len(label) & MASK, *label.encode())
            else:
                key = Key(mix(key.state ^ mix(~label * GOLDEN & MASK)))
        return key

    def unit(self, i):
        return (mix(self.state + (i + 1) * GOLDEN & MASK) >> 11) * 2.0**-53

    def uniform(self, *shape):
        return torch.tensor([2 * self.unit(i) - 1 for i in range(math.prod(shape))]).view(shape)

    def normal(self, *shape):
        u = torch.tensor([self.unit(i) for i in range(2 * math.prod(shape))])
        return ((-2 * (1 - u[::2]).log()).sqrt() * (2 * math.pi * u[1::2]).cos()).view(shape)

    def permutation(self, n):
        return self.uniform(n).argsort()


@dataclass
class Episode:
    x: Tensor
    y: Tensor
    q: Tensor
    answers: Tensor
    classes: Tensor  # the training class of each label
    task: int = 0
    tasks: int = 1

    @property
    def ways(self):
        return int(self.y.max()) + 1


class Net:
    """An encoder, and tensors that come into being, by formula, when first named."""

    def __init__(self, backbone, size):
        self.backbone, self.training, self.progress = backbone, False, 0.0
        self.encoder = fill(nn.ModuleDict({"encoder": make_encoder(backbone, size)})).encoder
        self.weights = {f"encoder.{name}": w for name, w in self.encoder.named_parameters()}

    def __call__(self, name, *shape):
        if name not in self.weights:
            self.weights[name] = weight(name, torch.Size(shape)).requires_grad_()
        return self.weights[name]

    def base(self, d):
        return weight("head.base_classes", torch.Size([12, d]))

    def linear(self, name, x, out, bias=True):
        w = self(f"{name}.weight", out, x.shape[-1])
        return F.linear(x, w, self(f"{name}.bias", out) if bias else None)

    def conv(self, name, x, out, bias=True):
        w = self(f"{name}.weight", out, x.shape[1], 3, 3)
        return F.conv2d(x, w, self(f"{name}.bias", out) if bias else None, padding=1)

    def norm(self, name, x, always_batch=False):
        """Batch norm of [B, C, ...]."""
        c = torch.Size([x.shape[1]])
        mean, variance = (weight(f"{name}.running_{part}", c) for part in ("mean", "var"))
        scale, shift = self(f"{name}.weight", *c), self(f"{name}.bias", *c)
        return F.batch_norm(x, mean, variance, scale, shift, self.training or always_batch)

    def lstm(self, name, x, state, units):
        cell = nn.LSTMCell(x.shape[1], units)
        own = {}
        for theirs, ours, width in (("ih", "input", x.shape[1]), ("hh", "hidden", units)):
            own[f"weight_{theirs}"] = self(f"{name}.{ours}.weight", 4 * units, width)
            own[f"bias_{theirs}"] = self(f"{name}.{ours}.bias", 4 * units)
        return functional_call(cell, own, (x, state))

    def maps(self, images, theta=None, hook=None, training=None):
        """`hook(block, maps)` follows each of Conv4's blocks. No statistics change."""
        self.encoder.train(self.training if training is None else training)
        own = {name: b.clone() for name, b in self.encoder.named_buffers()}
        own |= {n[8:]: w for n, w in (theta or {}).items() if n.startswith("encoder.")}
        handles = [
            block.register_forward_hook(lambda _, __, y, i=i: hook(i, y))
            for i, block in enumerate(self.encoder if hook else [])
        ]
        maps = functional_call(self.encoder, own, (images,))
        for handle in handles:
            handle.remove()
        return maps

    def features(self, images, **options):
        return pool(self.maps(images, **options), self.backbone)

    def tokens(self, images):
        if isinstance(self.encoder, Vit):
            return self.encoder.tokens(images)
        positions = self.maps(images).flatten(2).mT
        return torch.cat([positions.mean(1, keepdim=True), positions], 1)


def unit(x):
    return F.normalize(x, dim=-1)


def means(x, y):
    return torch.stack([x[y == n].mean(0) for n in range(int(y.max()) + 1)])


def apart(a, b):
    return (a[:, None] - b).square().sum(-1)
