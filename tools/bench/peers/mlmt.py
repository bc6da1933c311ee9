"""A step of FEAT+MLMT on the WRN."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from tools.bench.peers import networks
from tools.bench.peers.setting import WAYS, Setting, Step, distances, labels, training

FEATURES = 640


class Feat(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.attention = nn.MultiheadAttention(FEATURES, 1, 0.1, batch_first=True)
        self.norm = nn.LayerNorm(FEATURES)

    def adapt(self, sets: Tensor) -> Tensor:
        return self.norm(sets + functional.dropout(self.attention(sets, sets, sets)[0]))

    def forward(self, episode: Tensor, shots: int) -> tuple[Tensor, Tensor, Tensor]:
        """From features [N, K + Q, d] to the prototypes, the queries and the loss."""
        ways, each, _ = episode.shape
        prototypes, queries = (
            self.adapt(episode[:, :shots].mean(1)),
            episode[:, shots:].flatten(0, 1),
        )
        loss = functional.cross_entropy(
            -distances(queries, prototypes) / 64, labels(ways, each - shots, episode.device)
        )
        contrast = -distances(episode.flatten(0, 1), self.adapt(episode).mean(1)) / 16
        return (
            prototypes,
            queries,
            loss + 0.1 * functional.cross_entropy(contrast, labels(ways, each, episode.device)),
        )


def scorer() -> nn.Module:
    return nn.Sequential(
        *(nn.Linear(FEATURES, 1024), nn.BatchNorm1d(1024), nn.ReLU(), nn.Dropout()),
        *(nn.Linear(1024, 1024), nn.ReLU(), nn.Dropout()),
        *(nn.Linear(1024, 64), nn.ReLU(), nn.Linear(64, 1)),
    )


def mlmt(setting: Setting) -> Step:
    backbone, feat, adversary = setting.prepare(networks.wrn()), Feat(), scorer()
    images = setting.images(4 * WAYS * (setting.shots + setting.queries))
    truth = labels(WAYS, setting.queries).repeat(2)

    def mda(prototypes: Tensor, source: Tensor, target: Tensor) -> Tensor:
        queries = torch.cat([source, target])
        main = (-distances(queries, prototypes) / 64).softmax(-1).detach()
        gaps = (queries[:, None] - prototypes).abs().flatten(0, 1)
        other = adversary(2 * gaps.detach() - gaps).view_as(main)
        n = len(source)
        disparity = (main[n:] * (1 + 1e-6 - other[n:].softmax(-1)).log()).sum(-1).mean()
        return 4 * functional.cross_entropy(other[:n], main[:n]) - disparity

    def loss() -> Tensor:
        episodes = backbone(images).unflatten(0, (4 * WAYS, -1)).split([2 * WAYS, WAYS, WAYS])
        prototypes, queries, losses = zip(*(feat(e, setting.shots) for e in episodes), strict=True)
        scores = [-distances(torch.cat([*queries[1:], queries[0]]), p) for p in prototypes[1:]]
        student, teacher = sorted(
            scores, key=lambda s: (s[: len(truth)].argmax(-1) == truth).sum().item()
        )
        mkd = functional.cross_entropy(student / 32, (teacher / 32).softmax(-1).detach())
        return sum(losses) + 2 * mda(prototypes[0], queries[0], queries[1]) + mkd

    return training(nn.ModuleList([backbone, feat, adversary]), loss, setting)
