"""What the figures show: consistency, Grad-CAM++ and t-SNE."""

import itertools
import math

import torch
import torch.nn.functional as F
from learners import Maml, Task, Tensors
from objectives import consistency
from scipy.optimize import brentq
from torch import Tensor


def consistencies(outputs: list[Tensor], unadapted: Tensor) -> Tensors:
    pairs = list(itertools.combinations(outputs, 2))

    def centred(vs: list[Tensor]) -> list[Tensor]:
        return [v - v.mean(1, keepdim=True) for v in vs]

    return {
        "consistency": consistency(outputs),
        "consistency_pairwise": torch.stack([F.cosine_similarity(*p) for p in pairs]).mean(),
        "consistency_centred": consistency(centred(outputs)),
        "consistency_change": consistency(centred([v - unadapted for v in outputs])),
        "agreement": torch.stack([a.argmax(1) == b.argmax(1) for a, b in pairs]).double().mean(),
    }


def grad_cam(model: Maml, task: Task) -> Tensor:
    """Eqs. 10 and 11 of Chattopadhyay et al., one query at a time."""
    model.eval()
    theta, seen, heat = model.adapt(task), [], []
    model.encoder.register_forward_hook(lambda _module, _inputs, maps: seen.append(maps))
    for image, label in zip(task.query, task.query_labels, strict=True):
        scores = F.linear(model.embed(theta, image[None], False), theta["W"], theta["b"])
        (gradient,) = torch.autograd.grad(scores[0, label] / model.config["temperature"], seen[-1])
        cam = 0
        for a, g in zip(seen[-1][0].detach(), gradient[0], strict=True):
            alpha = g**2 / (2 * g**2 + a.sum() * g**3 + 1e-6)
            cam = cam + (alpha * g.relu()).sum() * a
        cam = cam.relu() - cam.relu().min()
        heat.append(F.interpolate(cam[None, None] / cam.max(), image.shape[1:], mode="bilinear"))
    return torch.cat(heat)[:, 0]


def affinities(x: Tensor, perplexity: float) -> Tensor:
    """Eq. 1 of van der Maaten and Hinton, made symmetric."""

    def conditional(i: int, sigma: float) -> Tensor:
        logits = -(x - x[i]).square().sum(1) / (2 * sigma**2)
        logits[i] = -math.inf
        return logits.softmax(0)

    def excess(sigma: float, i: int) -> float:
        return math.exp(torch.special.entr(conditional(i, sigma)).sum()) - perplexity

    sigmas = [brentq(excess, 1e-3, 1e3, args=(i,), xtol=1e-14) for i in range(len(x))]
    p = torch.stack([conditional(i, sigma) for i, sigma in enumerate(sigmas)])
    return (p + p.T) / (2 * len(x))


def tsne_cost(p: Tensor, y: Tensor) -> Tensor:
    """KL(P || Q), with Q of their eq. 4."""
    others = ~torch.eye(len(y), dtype=torch.bool)
    kernel = 1 / (1 + (y[:, None] - y).square().sum(2)[others])
    return (p[others] * (p[others] / (kernel / kernel.sum())).log()).sum()
