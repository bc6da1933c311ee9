"""Pre-training Conv4, with torchvision's augmentation in a DataLoader's workers."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.utils import data
from torchvision import transforms

from tools.bench.peers import networks
from tools.bench.peers.setting import Setting, Step, training

CLASSES, BATCH = 64, 128


class Pictures(data.Dataset[tuple[Tensor, int]]):
    """One picture that is decoded already, as those in fsl's packs are."""

    def __init__(self, size: int) -> None:
        self.picture = transforms.ToPILImage()(torch.rand(3, size, size, device="cpu"))
        self.transform = transforms.Compose(
            [
                transforms.RandomResizedCrop(size),
                transforms.ColorJitter(0.4, 0.4, 0.4),
                transforms.RandomHorizontalFlip(),
                transforms.ToTensor(),
                transforms.Normalize([0.485, 0.456, 0.406], [0.229, 0.224, 0.225]),
            ]
        )

    def __len__(self) -> int:
        return 10_000 * BATCH

    def __getitem__(self, index: int) -> tuple[Tensor, int]:
        return self.transform(self.picture), index % CLASSES


def pretraining(setting: Setting) -> Step:
    model = setting.prepare(nn.Sequential(networks.conv4(), nn.Linear(64, CLASSES)))
    device = torch.get_default_device()
    with torch.device("cpu"):
        workers = torch.get_num_threads()
        batches = iter(data.DataLoader(Pictures(setting.size), BATCH, num_workers=workers))

    def loss() -> Tensor:
        images, truth = next(batches)
        logits = model(images.to(device, memory_format=setting.layout))
        return functional.cross_entropy(logits, truth.to(device))

    return training(model, loss, setting)
