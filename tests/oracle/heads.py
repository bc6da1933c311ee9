"""The learners that leave the encoder alone, each on one task's embeddings."""

import math

import svm
import torch
import torch.nn.functional as F
from golden import Config
from torch import Tensor, nn


def prototypes(x: Tensor, y: Tensor) -> Tensor:
    return torch.stack([x[y == n].mean(0) for n in y.unique()])


def distances(a: Tensor, b: Tensor) -> Tensor:
    return (a[:, None] - b[None]).square().sum(-1)


class Head(nn.Module):
    """Scores queries q, given supports x with labels y."""

    def scores(self, x: Tensor, y: Tensor, q: Tensor) -> Tensor:
        raise NotImplementedError

    def temperature(self) -> Tensor | float:
        return 1

    def forward(self, x: Tensor, y: Tensor, q: Tensor) -> Tensor:
        return self.scores(x, y, q) / self.temperature()

    def loss(self, logits: Tensor, x: Tensor, y: Tensor, q: Tensor, answers: Tensor) -> Tensor:
        return F.cross_entropy(logits, answers)


class ProtoNet(Head):
    def __init__(self, tau: float) -> None:
        super().__init__()
        self.tau = tau

    def temperature(self) -> float:
        return self.tau

    def scores(self, x: Tensor, y: Tensor, q: Tensor) -> Tensor:
        return -distances(q, prototypes(x, y))


class Feat(ProtoNet):
    def __init__(self, d: int, tau: float, config: Config) -> None:
        super().__init__(tau)
        assert config["attention_dropout"] == config["output_dropout"] == 0
        self.w_qs, self.w_ks, self.w_vs = (nn.Linear(d, d, bias=False) for _ in range(3))
        self.fc = nn.Linear(d, d)
        self.layer_norm = nn.LayerNorm(d)
        self.beta = config.get("regularizer", 0.1)
        self.tau2 = config.get("regularizer_temperature", 16)

    def adapt(self, x: Tensor) -> Tensor:
        attended = F.scaled_dot_product_attention(self.w_qs(x), self.w_ks(x), self.w_vs(x))
        return self.layer_norm(x + self.fc(attended))

    def scores(self, x: Tensor, y: Tensor, q: Tensor) -> Tensor:
        return -distances(q, self.adapt(prototypes(x, y)))

    def loss(self, logits: Tensor, x: Tensor, y: Tensor, q: Tensor, answers: Tensor) -> Tensor:
        points, labels = torch.cat([x, q]), torch.cat([y, answers])
        centres = torch.stack([self.adapt(points[labels == n]).mean(0) for n in y.unique()])
        regulariser = F.cross_entropy(-distances(points, centres) / self.tau2, labels)
        return F.cross_entropy(logits, answers) + self.beta * regulariser


class MatchingNet(Head):
    def __init__(self, d: int, scale: float = 100, full_context: bool = True) -> None:
        super().__init__()
        self.sharpness, self.full_context = scale, full_context
        if full_context:
            self.lstm = nn.LSTM(d, d, bidirectional=True)
            self.reader = nn.LSTMCell(2 * d, d)

    def scores(self, x: Tensor, y: Tensor, q: Tensor) -> Tensor:
        if self.full_context:
            x = x + sum(self.lstm(x)[0].chunk(2, 1))
            h, c = q, torch.zeros_like(q)
            for _ in range(len(x)):
                read = (h @ x.T).softmax(1) @ x
                h, c = self.reader(torch.cat([q, read], 1), (h, c))
                h = h + q
            q = h
        cosines = F.normalize(q) @ F.normalize(x).T
        attention = (self.sharpness * cosines.relu()).softmax(1)
        return (attention @ F.one_hot(y).double() + 1e-6).log()

    def loss(self, logits: Tensor, x: Tensor, y: Tensor, q: Tensor, answers: Tensor) -> Tensor:
        return F.nll_loss(logits, answers)


class RelationNet(Head):
    """Takes maps. Its logits are before the sigmoid."""

    def __init__(self, channels: int, side: int) -> None:
        super().__init__()
        padding = int(side < 10)
        self.conv1 = nn.Conv2d(2 * channels, channels, 3, padding=padding)
        self.conv2 = nn.Conv2d(channels, channels, 3, padding=padding)
        self.bn1, self.bn2 = nn.BatchNorm2d(channels), nn.BatchNorm2d(channels)
        self.fc1 = nn.Linear(self.compare(torch.zeros(2, 2 * channels, side, side)).shape[1], 8)
        self.fc2 = nn.Linear(8, 1)

    def compare(self, pairs: Tensor) -> Tensor:
        for conv, bn in ((self.conv1, self.bn1), (self.conv2, self.bn2)):
            pairs = F.relu(bn(conv(pairs)))
            if pairs.shape[-1] > 1:
                pairs = F.max_pool2d(pairs, 2)
        return pairs.flatten(1)

    def scores(self, x: Tensor, y: Tensor, q: Tensor) -> Tensor:
        pairs = torch.stack([torch.cat([c, query]) for query in q for c in prototypes(x, y)])
        return self.fc2(F.relu(self.fc1(self.compare(pairs)))).view(len(q), -1)

    def loss(self, logits: Tensor, x: Tensor, y: Tensor, q: Tensor, answers: Tensor) -> Tensor:
        return F.mse_loss(logits.sigmoid(), F.one_hot(answers).double())


def float32_parameter(value: float) -> nn.Parameter:
    return nn.Parameter(torch.tensor([value], dtype=torch.float32).double())


class Imp(Head):
    def __init__(self, alpha: float = 1e-5, initial_variance: float = 15) -> None:
        super().__init__()
        self.alpha = alpha
        self.log_variance = float32_parameter(math.log(initial_variance))
        self.opened = self.dropped = 0  # clusters, over all calls

    def temperature(self) -> Tensor:
        return 2 * self.log_variance.exp()

    def scores(self, x: Tensor, y: Tensor, q: Tensor) -> Tensor:
        sigma, d = self.log_variance.exp().item(), x.shape[1]
        means = prototypes(x, y).detach()
        rho = means.var(0).mean().item()
        threshold = -2 * sigma * math.log(self.alpha) + d * sigma * math.log(1 + rho / sigma)
        columns = []
        for n, mean in enumerate(means):
            points = x[y == n]
            far = [p for p in points.detach() if (p - mean).square().sum() > threshold]
            r = (-distances(points.detach(), torch.stack([mean, *far])) / (2 * sigma)).softmax(1)
            kept = r.sum(0) > 1e-3
            self.opened += len(far)
            self.dropped += int((~kept).sum())
            clusters = r[:, kept].T @ points / r[:, kept].sum(0)[:, None]
            columns.append((-distances(q, clusters)).max(1).values)
        return torch.stack(columns, 1)


class MetaOptNet(Head):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config = config
        self.scale = float32_parameter(config.get("initial_scale", 1))

    def scores(self, x: Tensor, y: Tensor, q: Tensor) -> Tensor:
        gram, identity, one_hot = x @ x.T, torch.eye(len(x)), F.one_hot(y).double()
        if self.config.get("kind") == "RIDGE":
            a = 2 * torch.linalg.solve(gram + self.config.get("ridge", 50) * identity, one_hot)
        else:
            a = svm.solve_differentiably(gram + identity, one_hot, self.config.get("cost", 0.1))
        return self.scale * q @ x.T @ a

    def loss(self, logits: Tensor, x: Tensor, y: Tensor, q: Tensor, answers: Tensor) -> Tensor:
        e, one_hot = self.config.get("label_smoothing", 0), F.one_hot(answers).double()
        target = (1 - e) * one_hot + e / (logits.shape[1] - 1) * (1 - one_hot)
        return F.cross_entropy(logits, target)


def make_head(config: Config, d: int, maps: torch.Size) -> Head:
    tau = config.get("temperature", 1)
    return {
        "PROTONET": lambda: ProtoNet(tau),
        "FEAT": lambda: Feat(d, tau, config["feat"]),
        "MATCHINGNET": lambda: MatchingNet(d, **config.get("matchingnet", {})),
        "RELATIONNET": lambda: RelationNet(maps[1], maps[2]),
        "IMP": lambda: Imp(**config.get("imp", {})),
        "METAOPTNET": lambda: MetaOptNet(config.get("metaoptnet", {})),
    }[config["kind"]]()
