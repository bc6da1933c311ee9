"""Testing ProtoNet: embedding each episode's images, or each image once."""

import torch
from torch import Tensor

from tools.bench.peers import networks
from tools.bench.peers.setting import WAYS, Setting, Step, distances, labels

CLASSES, IMAGES_IN_CLASS, BATCH = 20, 600, 50

# Episodes that embed their own images are all alike, so one in this many is run.
THINNING = 200


def evaluation(setting: Setting) -> Step:
    network = setting.prepare(networks.conv4().eval())
    each = setting.shots + setting.queries
    truth = labels(WAYS, setting.queries)
    images = setting.images(WAYS * each if setting.variant == "eager" else BATCH)

    def score(episode: Tensor) -> None:
        prototypes = episode[:, : setting.shots].mean(1)
        choices = distances(episode[:, setting.shots :].flatten(0, 1), prototypes).argmin(-1)
        (choices == truth).float().mean().item()

    def embed_each_episode() -> None:
        for _ in range(setting.episodes // THINNING):
            score(network(images).view(WAYS, each, -1))

    def embed_once() -> None:
        batches = [network(images) for _ in range(CLASSES * IMAGES_IN_CLASS // BATCH)]
        features = torch.cat(batches).view(CLASSES, IMAGES_IN_CLASS, -1)
        for _ in range(setting.episodes):
            chosen = torch.randperm(CLASSES)[:WAYS, None]
            score(features[chosen, torch.rand(WAYS, IMAGES_IN_CLASS).topk(each).indices])

    step: Step = torch.no_grad()(embed_each_episode if setting.variant == "eager" else embed_once)
    return step
