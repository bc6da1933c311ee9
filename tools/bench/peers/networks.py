"""The backbones as PyTorch users write them. Each gives pooled features."""

from torch import Tensor, nn
from torch.nn import functional


def conv_norm(inputs: int, outputs: int, side: int = 3, stride: int = 1) -> list[nn.Module]:
    return [
        nn.Conv2d(inputs, outputs, side, stride, side // 2, bias=False),
        nn.BatchNorm2d(outputs),
    ]


def pooled(*layers: nn.Module) -> nn.Module:
    return nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten())


def conv4() -> nn.Module:
    layers = []
    for inputs in (3, 64, 64, 64):
        layers += [nn.Conv2d(inputs, 64, 3, padding=1), nn.BatchNorm2d(64)]
        layers += [nn.ReLU(inplace=True), nn.MaxPool2d(2)]
    return pooled(*layers)


class ResNetBlock(nn.Module):
    """With plain dropout also where fsl does the dearer DropBlock."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.body = nn.Sequential(
            *conv_norm(inputs, outputs),
            nn.LeakyReLU(0.1, inplace=True),
            *conv_norm(outputs, outputs),
            nn.LeakyReLU(0.1, inplace=True),
            *conv_norm(outputs, outputs),
        )
        self.skip = nn.Sequential(*conv_norm(inputs, outputs, side=1))

    def forward(self, x: Tensor) -> Tensor:
        y = functional.leaky_relu(self.body(x) + self.skip(x), 0.1, inplace=True)
        return functional.dropout(functional.max_pool2d(y, 2), 0.1, self.training)


def resnet12() -> nn.Module:
    return pooled(*map(ResNetBlock, (3, 64, 160, 320), (64, 160, 320, 640)))


class WideBlock(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        stride = 1 if inputs == outputs else 2
        self.body = nn.Sequential(
            *conv_norm(inputs, outputs, stride=stride),
            nn.ReLU(inplace=True),
            *conv_norm(outputs, outputs),
        )
        self.skip = nn.Sequential(*(conv_norm(inputs, outputs, 1, 2) if stride == 2 else []))

    def forward(self, x: Tensor) -> Tensor:
        return functional.relu(self.body(x) + self.skip(x), inplace=True)


def wrn() -> nn.Module:
    widths = [80] + [160] * 4 + [320] * 4 + [640] * 4
    return pooled(*conv_norm(3, 80), nn.ReLU(inplace=True), *map(WideBlock, widths, widths[1:]))
