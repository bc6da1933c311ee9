"""The rival learners that take images, as in rival_heads.py."""

import itertools
import math
from dataclasses import replace

import torch
import torch.nn.functional as F
from rival_heads import anil
from rival_parts import apart, means, unit


def tpn(net, e, _):
    maps = torch.cat([net.maps(e.x), net.maps(e.q)])
    h = maps
    for i, out in ((1, maps.shape[1]), (2, 1)):
        h = F.max_pool2d(
            net.norm(f"head.bn{i}", net.conv(f"head.conv{i}", h, out)).relu(), 2, padding=1
        )
    h = h.flatten(1)
    scales = net.linear("head.fc2", net.linear("head.fc1", h, 2 * h.shape[1]).relu(), 1)
    points = maps.mean((2, 3)) / scales
    w = (-apart(points, points) / points.shape[1] / 2).exp()
    near = torch.zeros_like(w).scatter(1, w.topk(20).indices, 1)
    w = w * (near + near.T > 0)
    root = torch.diag(w.sum(0) ** -0.5)
    labels = torch.cat([F.one_hot(e.y), torch.full((len(e.q), e.ways), 1 / e.ways)])
    return ((torch.eye(len(w)) - 0.99 * root @ w @ root).inverse() @ labels)[len(e.y) :]


def mtl(net, e, config):
    theta = {
        name: w.detach() * net(f"head.scales.{name}", *w.shape[:2], 1, 1)
        for name, w in list(net.weights.items())
        if name.startswith("encoder.") and w.dim() == 4
    }
    return anil(
        net, replace(e, x=net.features(e.x, theta=theta), q=net.features(e.q, theta=theta)), config
    )


def tadam(net, e, _):
    plain = net.features(e.x)
    task, d = means(plain, e.y).mean(0), plain.shape[1]

    def modulation(name):
        x = F.silu(net.linear(f"{name}.fc1", task, d))
        x = F.silu(x + net.linear(f"{name}.fc2", x, d))
        return (net(f"{name}.gain", 1) * (x + net.linear(f"{name}.fc3", x, d)))[:, None, None]

    def film(i, maps):
        return (1 + modulation(f"head.gamma{i}")) * maps + modulation(f"head.beta{i}")

    x, q = net.features(torch.cat([e.x, e.q]), hook=film).split([len(e.x), len(e.q)])
    logits = -(apart(q, means(x, e.y)) + 1e-12).sqrt()
    gains = sum(w.square().sum() for name, w in net.weights.items() if name.endswith("gain"))
    loss = F.cross_entropy(logits, e.answers) + 0.01 * gains / 2
    shared = F.cross_entropy(net.linear("aux.classifier", plain, 12), e.classes[e.y])
    return logits, loss + 0.9 ** (1 + math.floor(20 * net.progress)) * shared


def dn4(net, e, _):
    x, q = unit(net.tokens(e.x)[:, 1:]), unit(net.tokens(e.q)[:, 1:])
    best = [(q @ x[e.y == n].flatten(0, 1).T).topk(3).values.sum((1, 2)) for n in range(e.ways)]
    return torch.stack(best, 1)


def frn(net, e, _):
    """In the form whose matrix has a row for each position."""
    x, q = net.tokens(e.x)[:, 1:], net.tokens(e.q)[:, 1:]
    d = x.shape[2]
    x, q = x / math.sqrt(d), q / math.sqrt(d)
    pools, errors = [x[e.y == n].flatten(0, 1) for n in range(e.ways)], []
    for s in pools:
        ridge = (len(s) / d * net("head.log_ridge", 1).exp() + 1e-6) * torch.eye(len(s))
        rebuilt = net("head.log_gain", 1).exp() * q @ s.T @ (s @ s.T + ridge).inverse() @ s
        errors.append((rebuilt - q).square().sum(2).mean(1))
    logits = -net("head.sharpness", 1) * torch.stack(errors, 1)
    overlap = sum((a @ b.T).square().sum() for a, b in itertools.combinations(pools, 2))
    return logits, F.cross_entropy(logits, e.answers) + 0.03 * overlap / x.norm() ** 4


def deepbdc(net, e, _):
    def covariance(images):
        channels = net.tokens(images)[:, 1:].mT
        squares = (channels[:, :, None] - channels[:, None]).square().sum(3)
        a = (net("head.log_scale", 1).exp() * squares + 1e-5).sqrt()
        a = a - a.mean(1, keepdim=True) - a.mean(2, keepdim=True) + a.mean((1, 2), keepdim=True)
        return a[:, *torch.triu_indices(*a.shape[1:])]

    centres, q = means(covariance(e.x), e.y), covariance(e.q)
    return q @ centres.T if len(e.y) == e.ways else -apart(q, centres)


def can(net, e, _):
    x, q = means(net.tokens(e.x)[:, 1:], e.y), net.tokens(e.q)[:, 1:]
    pairs = list(itertools.product(q, x))
    cosines, size = torch.stack([unit(b) @ unit(a).T for a, b in pairs]), x.shape[1]

    def attention(r):
        hidden = net.norm("head.bn", net.linear("head.fc1", r.mean(1), round(size**0.5))).relu()
        kernel = net.linear("head.fc2", hidden, size)[:, None]
        return 1 + ((r * kernel).mean(2) / 0.025).softmax(1).view(len(q), e.ways, size, 1)

    centres, weighted = (attention(cosines) * x).mean(2), attention(cosines.mT) * q[:, None]
    logits = 7 * F.cosine_similarity(centres, weighted.mean(2), dim=2)
    each = e.answers[:, None].expand(-1, size)
    local = 7 * F.cosine_similarity(centres[:, :, None], weighted, dim=3)
    shared = net.linear("aux.classifier", weighted[range(len(q)), e.answers], 12).mT
    return logits, 0.5 * F.cross_entropy(local, each) + F.cross_entropy(shared, e.classes[each])


def fewture(net, e, config):
    x, q = unit(net.tokens(e.x)[:, 1:]), unit(net.tokens(e.q)[:, 1:])
    tau, size = net("head.log_tau", 1).exp(), x.shape[1]
    labels = e.y.repeat_interleave(size)

    def logits(keys, others, v, tau, mask=0):
        z = ((keys.flatten(0, 1) @ others.flatten(0, 1).T + mask + v) / tau).view(len(v), -1, size)
        return torch.stack([z[labels == n].logsumexp((0, 2)) for n in range(e.ways)], 1)

    ones = torch.ones(len(labels), len(labels))
    mask = torch.block_diag(*[torch.ones(size, size)] * len(x))
    if len(x) == e.ways:
        mask = ones - ones.triu(config["masked"]) - ones.tril(-config["masked"])
    v = torch.zeros(len(labels), 1, requires_grad=True)
    for _ in range(config["steps"]):
        loss = F.cross_entropy(logits(x.detach(), x.detach(), v, tau.detach(), -100 * mask), e.y)
        v = v - 0.1 * torch.autograd.grad(loss, v)[0]
    return logits(x, q, v.detach(), tau)


def cpea(net, e, _):
    def adapted(images):
        t = net.tokens(images)
        c = t.shape[2]
        t = t + net.linear(
            "head.mix2", F.gelu(net.linear("head.mix1", t.mean(1, keepdim=True), c // 4)), c
        )
        t = F.layer_norm(t, [c], net("head.norm.weight", c), net("head.norm.bias", c))
        return t[:, 1:] + 2 * t[:, :1]

    x, q = unit(means(adapted(e.x), e.y)), unit(adapted(e.q))
    x, q = x - x.mean(2, keepdim=True), q - q.mean(2, keepdim=True)
    products = torch.stack([(x @ one.T).flatten(1) for one in q]).square()
    logits = net.linear("head.score2", F.gelu(net.linear("head.score1", products, 256)), 1)[..., 0]
    return logits, F.cross_entropy(logits, e.answers, label_smoothing=0.1 * e.ways / (e.ways - 1))
