"""The backbones as the reference code bases define them, without dropout."""

from collections import OrderedDict

import torch
import torch.nn.functional as F
import torchvision
from golden import Config
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel


class Conv4(nn.Sequential):
    def __init__(self, width: int = 64, pooled_blocks: int = 4) -> None:
        super().__init__()
        for i in range(4):
            conv = nn.Conv2d(width if i else 3, width, 3, padding=1)
            pool = nn.MaxPool2d(2) if i < pooled_blocks else nn.Identity()
            self.append(nn.Sequential(conv, nn.BatchNorm2d(width), nn.ReLU(), pool))


def projection(inputs: int, outputs: int, stride: int) -> nn.Module:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 1, stride, bias=False), nn.BatchNorm2d(outputs))


class ResNet12Block(nn.Module):
    def __init__(self, inputs: int, outputs: int, last_slope: float) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(inputs, outputs, 3, padding=1, bias=False)
        self.conv2 = nn.Conv2d(outputs, outputs, 3, padding=1, bias=False)
        self.conv3 = nn.Conv2d(outputs, outputs, 3, padding=1, bias=False)
        self.bn1, self.bn2, self.bn3 = (nn.BatchNorm2d(outputs) for _ in range(3))
        self.downsample = projection(inputs, outputs, 1)
        self.last_slope = last_slope

    def forward(self, x: Tensor) -> Tensor:
        y = F.leaky_relu(self.bn1(self.conv1(x)), 0.1)
        y = F.leaky_relu(self.bn2(self.conv2(y)), 0.1)
        y = self.bn3(self.conv3(y)) + self.downsample(x)
        return F.max_pool2d(F.leaky_relu(y, self.last_slope), 2)


class ResNet12(nn.Sequential):
    def __init__(
        self, drop_rate: float, width: int = 64, plain_relu_after_sum: bool = False
    ) -> None:
        super().__init__()
        assert drop_rate == 0
        widths = [3, width, width * 5 // 2, width * 5, width * 10]
        for i in range(1, 5):
            block = ResNet12Block(widths[i - 1], widths[i], 0 if plain_relu_after_sum else 0.1)
            self.add_module(f"layer{i}", nn.Sequential(block))


class PostActivationBlock(nn.Module):
    def __init__(self, inputs: int, outputs: int, stride: int) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False)
        self.conv2 = nn.Conv2d(outputs, outputs, 3, 1, 1, bias=False)
        self.bn1, self.bn2 = nn.BatchNorm2d(outputs), nn.BatchNorm2d(outputs)
        self.downsample = projection(inputs, outputs, stride) if stride > 1 else nn.Identity()

    def forward(self, x: Tensor) -> Tensor:
        y = self.bn2(self.conv2(F.relu(self.bn1(self.conv1(x)))))
        return F.relu(y + self.downsample(x))


class PreActivationBlock(nn.Module):
    def __init__(self, inputs: int, outputs: int, stride: int) -> None:
        super().__init__()
        self.bn1, self.bn2 = nn.BatchNorm2d(inputs), nn.BatchNorm2d(outputs)
        self.conv1 = nn.Conv2d(inputs, outputs, 3, 1, 1)
        self.conv2 = nn.Conv2d(outputs, outputs, 3, stride, 1)
        self.shortcut = nn.Sequential()
        if stride > 1 or inputs != outputs:
            self.shortcut.append(nn.Conv2d(inputs, outputs, 1, stride))

    def forward(self, x: Tensor) -> Tensor:
        y = self.conv1(F.relu(self.bn1(x)))
        return self.conv2(F.relu(self.bn2(y))) + self.shortcut(x)


def stage(block: type[nn.Module], inputs: int, outputs: int, stride: int) -> nn.Module:
    rest = (block(outputs, outputs, 1) for _ in range(3))
    return nn.Sequential(block(inputs, outputs, stride), *rest)


class Wrn(nn.Sequential):
    def __init__(self, widen: int = 10) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(3, 8 * widen, 3, padding=1)
        self.bn1 = nn.BatchNorm2d(8 * widen)
        self.relu = nn.ReLU()
        self.layer1 = stage(PostActivationBlock, 8 * widen, 16 * widen, 2)
        self.layer2 = stage(PostActivationBlock, 16 * widen, 32 * widen, 2)
        self.layer3 = stage(PostActivationBlock, 32 * widen, 64 * widen, 2)


class PreActivationWrn(nn.Sequential):
    def __init__(self, widen: int = 10) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(3, 16, 3, padding=1)
        self.layer1 = stage(PreActivationBlock, 16, 16 * widen, 1)
        self.layer2 = stage(PreActivationBlock, 16 * widen, 32 * widen, 2)
        self.layer3 = stage(PreActivationBlock, 32 * widen, 64 * widen, 2)
        self.bn1 = nn.BatchNorm2d(64 * widen, momentum=0.9)
        self.relu = nn.ReLU()


class TransformerBlock(nn.Module):
    def __init__(self, d: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.norm1, self.norm2 = nn.LayerNorm(d, eps=1e-6), nn.LayerNorm(d, eps=1e-6)
        self.attn = nn.ModuleDict({"qkv": nn.Linear(d, 3 * d), "proj": nn.Linear(d, d)})
        self.mlp = nn.ModuleDict({"fc1": nn.Linear(d, 4 * d), "fc2": nn.Linear(4 * d, d)})

    def forward(self, x: Tensor) -> Tensor:
        q, k, v = (part.chunk(self.heads, 2) for part in self.attn.qkv(self.norm1(x)).chunk(3, 2))
        heads = [F.scaled_dot_product_attention(*head) for head in zip(q, k, v, strict=True)]
        x = x + self.attn.proj(torch.cat(heads, 2))
        return x + self.mlp.fc2(F.gelu(self.mlp.fc1(self.norm2(x))))


class Vit(nn.Module):
    def __init__(
        self, size: int, patch: int = 16, width: int = 384, depth: int = 12, heads: int = 6
    ) -> None:
        super().__init__()
        self.patch_embed = nn.ModuleDict({"proj": nn.Conv2d(3, width, patch, patch)})
        self.cls_token = nn.Parameter(torch.zeros(1, 1, width))
        self.pos_embed = nn.Parameter(torch.zeros(1, 1 + (size // patch) ** 2, width))
        self.blocks = nn.Sequential(*(TransformerBlock(width, heads) for _ in range(depth)))
        self.norm = nn.LayerNorm(width, eps=1e-6)

    def tokens(self, images: Tensor) -> Tensor:
        patches = self.patch_embed.proj(images).flatten(2).transpose(1, 2)
        x = torch.cat([self.cls_token.expand(len(images), -1, -1), patches], 1) + self.pos_embed
        with sdpa_kernel(SDPBackend.MATH):  # which has second derivatives
            return self.norm(self.blocks(x))

    def forward(self, images: Tensor) -> Tensor:
        return self.tokens(images)[:, 0, :, None, None]


def resnet(depth: int = 10) -> nn.Module:
    """torchvision's, without its pooling and classifier."""
    ten = torchvision.models.ResNet(torchvision.models.resnet.BasicBlock, [1] * 4)
    whole = ten if depth == 10 else torchvision.models.get_model(f"resnet{depth}")
    return nn.Sequential(OrderedDict(list(whole.named_children())[:-2]))


def make_encoder(config: Config, size: int) -> nn.Module:
    """From images [B, 3, H, W] to the last maps."""
    if config["kind"] == "VIT":
        return Vit(size, **config.get("vit", {}))
    network, options = {
        "CONV4": (Conv4, "conv4"),
        "RESNET12": (ResNet12, "resnet12"),
        "RESNET": (resnet, "resnet"),
        "WRN": (Wrn, "wrn"),
        "WRN_PREACTIVATION": (PreActivationWrn, "wrn"),
    }[config["kind"]]
    return network(**config.get(options, {}))


def pool(maps: Tensor, config: Config) -> Tensor:
    match config.get("pooling", "AVERAGE"):
        case "AVERAGE":
            maps = F.adaptive_avg_pool2d(maps, 1)
        case "MAX":
            maps = F.adaptive_max_pool2d(maps, 1)
    return maps.flatten(1)
