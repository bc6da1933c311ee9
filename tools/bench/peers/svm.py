"""MetaOptNet's head with `qpth`, at the settings of its authors: float32, 15 iterations."""

import torch
from torch.nn import functional

from tools.bench.peers.setting import WAYS, Setting, Step, labels

FEATURES, COST = 640, 0.1


def svm_head(setting: Setting) -> Step:
    from qpth.qp import QPFunction  # Here, as the other peers run without it.

    tasks, supports = setting.episodes, WAYS * setting.shots
    support = torch.rand(tasks, supports, FEATURES).requires_grad_()
    query = torch.rand(tasks, WAYS * setting.queries, FEATURES).requires_grad_()
    truth = labels(WAYS, setting.queries).repeat(tasks)
    one_hot = functional.one_hot(labels(WAYS, setting.shots)).flatten().float().repeat(tasks, 1)
    identity = torch.eye(supports * WAYS).repeat(tasks, 1, 1)
    row_sums = torch.kron(torch.eye(supports), torch.ones(1, WAYS)).repeat(tasks, 1, 1)

    classes, zeros = torch.eye(WAYS)[None], torch.zeros(tasks, supports)

    def step() -> None:
        kernel = torch.kron(support @ support.mT, classes) + identity
        dual = QPFunction(verbose=-1, maxIter=15)(
            kernel, -one_hot, identity, COST * one_hot, row_sums, zeros
        )
        logits = query @ support.mT @ dual.view(tasks, supports, WAYS)
        loss = functional.cross_entropy(logits.flatten(0, 1), truth)
        torch.autograd.grad(loss, [support, query])
        loss.item()

    return step
