"""Runs a cell of `calibration_pretrained` at small scale in plain PyTorch.

Only the pictures, the episodes and the starting weights come from fsl. Needs its
Python package, torch and safetensors.
"""

import argparse
import copy
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

import fsl

SHIPPED = Path(__file__).parents[3] / "fsl/weights/conv4.safetensors"
WAYS, FEATURES, STEPS, VALIDATIONS = 5, 64, 2000, 5
MEAN, DEVIATION = torch.tensor([0.485, 0.456, 0.406]), torch.tensor([0.229, 0.224, 0.225])

# The temperature, and the weight and temperature of FEAT's regularizer.
CONSTANTS = {
    ("ProtoNet", 1): (64, 0.0, 0),
    ("ProtoNet", 5): (16, 0.0, 0),
    ("FEAT", 1): (64, 1.0, 16),
    ("FEAT", 5): (32, 0.1, 64),
}


def conv4() -> nn.Module:
    blocks = [
        nn.Sequential(
            nn.Conv2d(inputs, FEATURES, 3, padding=1),
            nn.BatchNorm2d(FEATURES),
            nn.MaxPool2d(2),
            nn.ReLU(),
        )
        for inputs in (3, FEATURES, FEATURES, FEATURES)
    ]
    encoder = nn.Sequential(*blocks, nn.AdaptiveMaxPool2d(1), nn.Flatten())
    nn.ModuleDict({"encoder": encoder}).load_state_dict(load_file(SHIPPED))
    return encoder.to(memory_format=torch.channels_last)


class Attention(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.qkv = nn.Linear(FEATURES, 3 * FEATURES, bias=False)
        self.out = nn.Linear(FEATURES, FEATURES)
        self.norm = nn.LayerNorm(FEATURES)
        for layer in (self.qkv, self.out):
            nn.init.normal_(layer.weight, std=FEATURES**-0.5)

    def forward(self, x: Tensor) -> Tensor:
        mixed = functional.scaled_dot_product_attention(
            *self.qkv(x).chunk(3, -1), dropout_p=0.1 * self.training
        )
        return self.norm(x + functional.dropout(self.out(mixed), 0.5, self.training))


def scores(x: Tensor, centres: Tensor) -> Tensor:
    """From features [ways, each, d] to negative squared distances [ways * each, ways]."""
    return -(x.flatten(0, 1)[:, None] - centres).square().sum(-1)


def truth(x: Tensor) -> Tensor:
    return torch.arange(len(x)) // (len(x) // WAYS)


class Model(nn.Module):
    def __init__(self, method: str, shots: int) -> None:
        super().__init__()
        self.encoder = conv4()
        self.head = Attention() if method == "FEAT" else nn.Identity()
        self.shots = shots
        self.temperature, self.weight, self.contrast_temperature = CONSTANTS[method, shots]

    def embed(self, pack: fsl.Pack, images: Tensor) -> Tensor:
        pixels = (torch.from_numpy(pack.images(images.tolist())) / 255 - MEAN) / DEVIATION
        return self.encoder(pixels.permute(0, 3, 1, 2))

    def logits(self, episode: Tensor) -> Tensor:
        prototypes = self.head(episode[:, : self.shots].mean(1))
        return scores(episode[:, self.shots :], prototypes) / self.temperature

    def loss(self, episode: Tensor) -> Tensor:
        logits = self.logits(episode)
        loss = functional.cross_entropy(logits, truth(logits))
        if not self.weight:
            return loss
        contrast = scores(episode, self.head(episode).mean(1)) / self.contrast_temperature
        return loss + self.weight * functional.cross_entropy(contrast, truth(contrast))


def numbers(episodes: fsl.Episodes) -> Tensor:
    """The images' numbers, [episodes, ways, shots + queries]."""

    def by_class(parts: tuple[list[int], list[int]]) -> Tensor:
        return torch.cat([torch.as_tensor(part).view(WAYS, -1) for part in parts], 1)

    return torch.stack([by_class(episodes.numbers(i)) for i in range(len(episodes))])


def accuracies(model: Model, pack: fsl.Pack, episodes: Tensor) -> Tensor:
    model.eval()
    used, places = episodes.unique(return_inverse=True)
    with torch.no_grad():
        features = torch.cat([model.embed(pack, part) for part in used.split(50)])
        logits = [model.logits(features[episode]) for episode in places]
    return 100 * torch.stack([(x.argmax(-1) == truth(x)).float().mean() for x in logits])


def train(model: Model, pack: fsl.Pack) -> None:
    """Leaves the model with the trained weights that validated best."""
    optimizer = torch.optim.Adam(
        [
            {"params": model.encoder.parameters(), "lr": 1e-4},
            {"params": model.head.parameters(), "lr": 1e-3},
        ]
    )
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, STEPS)
    validation = numbers(pack.validation_episodes(600, shots=model.shots))
    kept = []
    for stretch in numbers(pack.train_episodes(STEPS, shots=model.shots)).chunk(VALIDATIONS):
        model.train()
        for episode in stretch:
            features = model.embed(pack, episode.flatten())
            optimizer.zero_grad()
            model.loss(features.view(WAYS, -1, FEATURES)).backward()
            optimizer.step()
            schedule.step()
        accuracy = accuracies(model, pack, validation).mean().item()
        print(f"validation: {accuracy:.2f}", flush=True)
        kept.append((accuracy, copy.deepcopy(model.state_dict())))
    model.load_state_dict(max(kept, key=lambda pair: pair[0])[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("method", choices=["ProtoNet", "FEAT"])
    parser.add_argument("shots", type=int, choices=[1, 5])
    arguments = parser.parse_args()
    torch.manual_seed(0)
    pack, model = fsl.Pack("mini_imagenet"), Model(arguments.method, arguments.shots)
    train(model, pack)
    test = accuracies(model, pack, numbers(pack.test_episodes(2000, shots=model.shots)))
    print(f"test: {test.mean():.2f} ± {1.96 * test.std() / len(test) ** 0.5:.2f}")


if __name__ == "__main__":
    main()
