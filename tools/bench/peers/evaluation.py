"""Testing ProtoNet and MAML."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from tools.bench.peers import networks
from tools.bench.peers.setting import WAYS, Setting, Step, distances, labels

CLASSES, IMAGES_IN_CLASS, BATCH = 20, 600, 50

# Episodes that embed their own images are all alike, so one in this many is run.
THINNING = 200


def protonet(setting: Setting) -> Step:
    """Embeds each episode's images, or each image once."""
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


def maml(setting: Setting) -> Step:
    """Fine-tunes a copy on each view. That one adaptation gives accuracy and consistency."""
    model = nn.Sequential(networks.conv4(), nn.Linear(64, WAYS))
    network = setting.prepare(model)
    start = {name: tensor.clone() for name, tensor in model.state_dict().items()}
    descent = torch.optim.SGD(model.parameters(), 0.05)
    views = setting.images(setting.views * WAYS * setting.shots).chunk(setting.views)
    queries = setting.images(WAYS * setting.queries)
    known, truth = labels(WAYS, setting.shots), labels(WAYS, setting.queries)

    def adapted(view: Tensor, steps: int) -> Tensor:
        model.load_state_dict(start)
        model.train()
        for _ in range(steps):
            descent.zero_grad()
            functional.cross_entropy(network(view), known).backward()
            descent.step()
        model.eval()
        with torch.no_grad():
            return network(queries)

    def step() -> None:
        for _ in range(setting.episodes):
            logits = torch.stack([adapted(view, setting.inner_steps) for view in views])
            (logits.argmax(-1) == truth).float().mean().item()
            for outputs in (logits, logits - adapted(views[0], 0)):
                functional.cosine_similarity(outputs, outputs.mean(0), dim=-1).mean().item()

    return step
