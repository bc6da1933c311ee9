"""The losses of episodic training, LLC and MLMT. Equation numbers are the papers'."""

import math
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from golden import Config, statistics
from heads import prototypes
from learners import Learner, MetricLearner, Outcome, Task, Tensors
from torch import Tensor, nn


@dataclass
class Loss:
    total: Tensor
    terms: Tensors
    statistics: Tensors


def mean_statistics(outcomes: list[Outcome]) -> Tensors:
    names = outcomes[0].statistics
    return {n: torch.stack([o.statistics[n] for o in outcomes]).mean(0) for n in names}


def embed_together(model: MetricLearner, tasks: list[Task]) -> list[Task]:
    sets = [images for task in tasks for images in (task.support, task.query)]
    parts = iter(model.embed(torch.cat(sets)).split([len(images) for images in sets]))
    return [Task(next(parts), t.support_labels, next(parts), t.query_labels) for t in tasks]


def episodic(model: Learner, tasks: list[Task]) -> Loss:
    if isinstance(model, MetricLearner):
        outcomes = [model.classify(task) for task in embed_together(model, tasks)]
    else:
        outcomes = [model.solve(task) for task in tasks]
    loss = sum(o.loss for o in outcomes) / len(outcomes)
    return Loss(loss, {"cls": loss}, mean_statistics(outcomes))


def consistency(outputs: list[Tensor]) -> Tensor:
    """C of LLC's Algorithm 1, with one cosine for each query."""
    mean = sum(outputs) / len(outputs)
    return sum(F.cosine_similarity(v, mean, dim=1).mean() for v in outputs) / len(outputs)


def kl(p: Tensor, q: Tensor) -> Tensor:
    return F.kl_div(q.log(), p, reduction="batchmean")


def similarity(kind: str, v: Tensor, mean: Tensor) -> Tensor:
    """F_sim of Table 9, as a mean over queries. A distance counts against."""
    p, q = v.softmax(1), mean.softmax(1)
    match kind:
        case "KL":
            return -kl(q, p)
        case "JS":
            return -(kl(p, (p + q) / 2) + kl(q, (p + q) / 2)) / 2
        case "NMSE":
            return -((v - mean).norm(dim=1) / mean.norm(dim=1)).square().mean()
        case "CENTRED_COSINE":
            return torch.corrcoef(torch.cat([v, mean])).diagonal(len(v)).mean()
    return F.cosine_similarity(v, mean).mean()


def llc(model: Learner, views: list[Task], config: Config) -> Loss:
    outcomes = [model.solve(view) for view in views]
    cls = sum(o.loss for o in outcomes) / len(outcomes)
    outputs = [o.features if config.get("on_latents") else o.logits for o in outcomes]
    mean = sum(outputs) / len(outputs)
    if config.get("detach_mean"):
        mean = mean.detach()
    kind = config.get("similarity", "COSINE")
    ck = -sum(similarity(kind, v, mean) for v in outputs) / len(outputs)  # eq. 6
    total = cls + config.get("gamma", 1) * ck  # eq. 7
    return Loss(total, {"cls": cls, "ck": ck}, mean_statistics(outcomes))


class Reversal(torch.autograd.Function):
    @staticmethod
    def forward(ctx: torch.autograd.function.FunctionCtx, x: Tensor, eta: float) -> Tensor:
        ctx.eta = eta
        return x.clone()

    @staticmethod
    def backward(ctx: torch.autograd.function.FunctionCtx, grad: Tensor) -> tuple[Tensor, None]:
        return -ctx.eta * grad, None


class Scorer(nn.Module):
    """f' of MLMT's section 4.1, without dropout."""

    def __init__(self, d: int, config: Config) -> None:
        super().__init__()
        assert config["scorer_dropout"] == 0
        width = config.get("scorer_width", 1024)
        self.fc1, self.bn = nn.Linear(d, width), nn.BatchNorm1d(width)
        self.fc2, self.fc3 = nn.Linear(width, width), nn.Linear(width, 64)
        self.fc4 = nn.Linear(64, 1)

    def forward(self, pairs: Tensor) -> Tensor:
        hidden = F.relu(self.fc2(F.relu(self.bn(self.fc1(pairs.flatten(0, 1))))))
        return self.fc4(F.relu(self.fc3(hidden))).view(pairs.shape[:2])


class Discriminator(nn.Module):
    """CDAN's, without dropout."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.fc1, self.fc2 = nn.Linear(inputs, width), nn.Linear(width, width)
        self.fc3 = nn.Linear(width, 1)

    def forward(self, x: Tensor) -> Tensor:
        return self.fc3(F.relu(self.fc2(F.relu(self.fc1(x))))).sigmoid()


def adversary(config: Config, d: int, source_ways: int) -> nn.Module:
    match config.get("kind", "MDD"):
        case "MDD":
            return Scorer(d, config)
        case "CDAN":
            return Discriminator(source_ways * d, config["scorer_width"])
    return nn.Module()


def afn(features: Tensor) -> Tensor:
    norms = features.norm(dim=1)
    return F.mse_loss(norms, norms.detach() + 1)


def mda(model: MetricLearner, source: Task, target: Task, config: Config, done: float) -> Tensor:
    if config.get("kind") == "AFN":
        return afn(source.query) + afn(target.query)
    ceiling = config.get("reversal", 1 if config.get("kind") == "CDAN" else 0.1)
    eta = ceiling * math.tanh(done / config.get("reversal_ramp", 0.2))
    queries, s = torch.cat([source.query, target.query]), len(source.query)
    p = model.head(source.support, source.support_labels, queries).softmax(1).detach()
    if config.get("kind") == "CDAN":
        joint = torch.stack([torch.outer(*pair).flatten() for pair in zip(p, queries, strict=True)])
        is_source = model.aux.scorer(Reversal.apply(joint, eta))
        return -(is_source[:s].log().mean() + (1 - is_source[s:]).log().mean()) / 2
    pairs = (queries[:, None] - prototypes(source.support, source.support_labels)).abs()
    auxiliary = model.aux.scorer(Reversal.apply(pairs, eta)).softmax(1)
    on_source = -(p[:s] * auxiliary[:s].log()).sum(1).mean()  # eq. 7
    on_target = (p[s:] * (1 - auxiliary[s:]).log()).sum(1).mean()  # eq. 8
    return -(on_target - config.get("margin", 4) * on_source)  # -D of eq. 5


def mkd(model: MetricLearner, source: Task, teacher: Task, other: Task, config: Config) -> Tensor:
    sets = [source, teacher, other] if config.get("external_queries", True) else [teacher, other]
    queries, t = torch.cat([e.query for e in sets]), config.get("temperature", 32)
    f = model.head if config.get("on_logits", False) else model.head.scores
    if config.get("kind") == "SYM_KL":  # eq. 18
        a, b = (f(e.support, e.support_labels, queries) for e in (teacher, other))
        first = t if config.get("soften_both") else 1
        return sum(kl((u / first).softmax(1), (v / t).softmax(1)) for u, v in ((a, b), (b, a)))
    p = (f(teacher.support, teacher.support_labels, queries) / t).softmax(1)
    if config.get("detach_teacher", True):
        p = p.detach()
    student = f(other.support, other.support_labels, queries) / t
    loss = -(p * student.log_softmax(1)).sum(1).mean()  # eqs. 16 and 17
    return loss * t**2 if config.get("times_temperature_squared", False) else loss


def mlmt(model: MetricLearner, tasks: list[Task], config: Config, done: float) -> tuple[Loss, int]:
    """Algorithm 1. Also returns by how many queries the first target's classifier leads."""
    source, first, second = embed_together(model, tasks)
    terms = {
        "cls_source": model.classify(source).loss,
        "cls_target1": model.classify(first).loss,
        "cls_target2": model.classify(second).loss,
    }
    queries = torch.cat([first.query, second.query])
    answers = torch.cat([first.query_labels, second.query_labels])
    right1, right2 = (  # eqs. 10 and 11
        int((model.head(e.support, e.support_labels, queries).argmax(1) == answers).sum())
        for e in (first, second)
    )
    teacher, other = (first, second) if right1 > right2 else (second, first)
    l_mda = mda(model, source, teacher, config["mda"], done)
    l_mkd = mkd(model, source, teacher, other, config["mkd"])
    lambda_mda, lambda_mkd = config["mda"].get("weight", 2), config["mkd"].get("weight", 1)
    total = sum(terms.values()) + lambda_mda * l_mda + lambda_mkd * l_mkd  # eq. 15
    if config["mda"].get("kind") == "AFN":
        terms["feature_norm"] = torch.cat([source.query, teacher.query]).norm(dim=1).mean()
    return Loss(total, terms | {"mda": l_mda, "mkd": l_mkd}, statistics(model)), right1 - right2
