"""An encoder with a head, or with MAML's inner loop, run on one task at a time."""

from dataclasses import dataclass

import torch
import torch.nn.functional as F
from backbones import make_encoder, pool
from golden import Case, fill, statistics
from heads import make_head, prototypes
from torch import Tensor, nn
from torch.func import functional_call

Tensors = dict[str, Tensor]


@dataclass
class Task:
    support: Tensor
    support_labels: Tensor
    query: Tensor
    query_labels: Tensor


@dataclass
class Outcome:
    logits: Tensor
    scores: Tensor
    loss: Tensor
    statistics: Tensors  # as the task left them
    features: Tensor  # of the queries


class Learner(nn.Module):
    def __init__(self, case: Case) -> None:
        super().__init__()
        self.backbone, self.config = case["backbone"], case["learner"]
        self.frozen = self.backbone.get("frozen_batch_norm", False)
        self.encoder = make_encoder(self.backbone, case["size"])
        maps = self.encoder(torch.zeros(2, 3, case["size"], case["size"]))
        self.maps, self.d = maps.shape, pool(maps, self.backbone).shape[1]

    def solve(self, task: Task) -> Outcome:
        """Leaves the model as it was."""
        twins = {name: buffer.clone() for name, buffer in self.named_buffers()}
        return functional_call(self, twins, (task,))


class MetricLearner(Learner):
    def __init__(self, case: Case) -> None:
        super().__init__(case)
        self.head = make_head(self.config, self.d, self.maps)

    def embed(self, images: Tensor) -> Tensor:
        maps = self.encoder.train(self.training and not self.frozen)(images)
        return maps if self.config["kind"] == "RELATIONNET" else pool(maps, self.backbone)

    def classify(self, embedded: Task) -> Outcome:
        x, y, q = embedded.support, embedded.support_labels, embedded.query
        scores = self.head.scores(x, y, q)
        logits = scores / self.head.temperature()
        loss = self.head.loss(logits, x, y, q, embedded.query_labels)
        return Outcome(logits, scores, loss, statistics(self), q)

    def forward(self, task: Task) -> Outcome:
        """Supports and queries are separate batches."""
        x, q = self.embed(task.support), self.embed(task.query)
        return self.classify(Task(x, task.support_labels, q, task.query_labels))


class Maml(Learner):
    def __init__(self, case: Case, ways: int) -> None:
        super().__init__(case)
        self.inner = self.config["inner_loop"]
        self.ways = ways
        if self.config["kind"] != "PROTOMAML":
            rows = self.ways if self.config["kind"] == "MAML" else 1
            self.head = nn.ModuleDict({"linear": nn.Linear(self.d, rows)})

    def norms(self) -> dict[str, nn.Module]:
        return {n: m for n, m in self.encoder.named_modules() if isinstance(m, nn.BatchNorm2d)}

    def embed(self, theta: Tensors, images: Tensor, batch_statistics: bool) -> Tensor:
        self.encoder.train(batch_statistics and not self.frozen)
        own = {name: w for name, w in theta.items() if name not in ("W", "b")}
        return pool(functional_call(self.encoder, own, (images,)), self.backbone)

    def embed_aside(self, theta: Tensors, images: Tensor) -> Tensor:
        """A training-mode pass whose running statistics are discarded."""
        scratch = {name: buffer.clone() for name, buffer in self.encoder.named_buffers()}
        return self.embed(theta | scratch, images, True)

    def embed_by_support(self, theta: Tensors, task: Task) -> Tensor:
        moments = {}

        def measure(norm: nn.Module, inputs: tuple[Tensor], _: Tensor) -> None:
            moments[norm] = torch.var_mean(inputs[0], (0, 2, 3), correction=0, keepdim=True)

        def apply(norm: nn.Module, inputs: tuple[Tensor], _: Tensor) -> Tensor:
            variance, mean = moments[norm]
            standard = (inputs[0] - mean) / (variance + norm.eps).sqrt()
            return standard * norm.weight[:, None, None] + norm.bias[:, None, None]

        for hook, images in ((measure, task.support), (apply, task.query)):
            handles = [norm.register_forward_hook(hook) for norm in self.norms().values()]
            features = self.embed_aside(theta, images)
            for handle in handles:
                handle.remove()
        return features

    def start(self, task: Task) -> Tensors:
        theta = dict(self.encoder.named_parameters())
        if self.config["kind"] == "PROTOMAML":
            c = prototypes(self.embed_aside(theta, task.support), task.support_labels)
            return theta | {"W": 2 * c, "b": -c.square().sum(1)}
        linear, copies = self.head.linear, 1 if self.config["kind"] == "MAML" else self.ways
        return theta | {"W": linear.weight.repeat(copies, 1), "b": linear.bias.repeat(copies)}

    def adapt(self, task: Task) -> Tensors:
        # Clones, so that a step's gradient stops at ProtoMAML's head.
        theta = {name: w.clone() for name, w in self.start(task).items()}
        held = {} if self.inner.get("adapt_batch_norm", True) else self.norms()
        names = [name for name in theta if name.rpartition(".")[0] not in held]
        steps = self.inner["steps"]
        for _ in range(steps if self.training else self.inner.get("test_steps", steps)):
            logits = F.linear(self.embed(theta, task.support, True), theta["W"], theta["b"])
            grads = torch.autograd.grad(
                F.cross_entropy(logits, task.support_labels),
                [theta[name] for name in names],
                create_graph=self.inner.get("second_order", False),
            )
            for name, grad in zip(names, grads, strict=True):
                theta[name] = theta[name] - self.inner.get("rate", 0.05) * grad
        return theta

    def forward(self, task: Task) -> Outcome:
        theta = self.adapt(task)
        mode = self.inner.get("query_statistics", "RUNNING")
        if mode == "SUPPORT":
            features = self.embed_by_support(theta, task)
        else:
            features = self.embed(theta, task.query, self.training or mode == "TRANSDUCTIVE")
        scores = F.linear(features, theta["W"], theta["b"])
        logits = scores / self.config.get("temperature", 1)
        loss = F.cross_entropy(logits, task.query_labels)
        return Outcome(logits, scores, loss, statistics(self), features)


def make_learner(case: Case, episode: Case) -> Learner:
    if case["learner"]["kind"].endswith("MAML"):
        return fill(Maml(case, max(episode["support_labels"]) + 1))
    return fill(MetricLearner(case))
