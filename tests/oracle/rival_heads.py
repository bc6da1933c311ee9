"""The rival learners on features. Each takes one episode, and gives logits, or those and a loss."""

import itertools
import math
from dataclasses import replace

import torch
import torch.nn.functional as F
from rival_parts import Key, apart, means, unit
from scipy import optimize
from torch import nn


def simpleshot(net, e, _):
    centre = net.base(e.x.shape[1]).mean(0)
    return -apart(unit(e.q - centre), means(unit(e.x - centre), e.y))


def lda(_, e, __):
    x, q = unit(e.x.detach()), unit(e.q.detach())
    weight = len(x) / e.ways / torch.bincount(e.y).to(x)[e.y]
    centre = means(x, e.y).mean(0)
    x = x - centre
    scatter = x.T @ weight.diag() @ x
    v = scatter.trace() / (len(x) - 1)
    shrunk = scatter + 0.3 * v * torch.eye(x.shape[1])
    directions = torch.linalg.solve(shrunk, means(x, e.y).T) * len(x) / e.ways
    return 13 * v**1.15 * e.ways**0.2 * (q - centre) @ directions


def rfs(_, e, config):
    x, q = (t.detach() ** config.get("power", 1) for t in (e.x, e.q))
    if config.get("unit_length", True):
        x, q = unit(x), unit(q)

    def loss(flat):
        w = flat.view(-1, e.ways)
        fit = F.cross_entropy(x @ w[:-1] + w[-1], e.y, reduction="sum")
        # The last term picks, of all equally good biases, those that sum to 0.
        return config.get("cost", 1) * fit + w[:-1].square().sum() / 2 + w[-1].sum() ** 2

    found = optimize.root(
        lambda flat: torch.func.grad(loss)(torch.tensor(flat)).numpy(),
        [0.0] * ((x.shape[1] + 1) * e.ways),
        tol=1e-13,
    )
    w = torch.tensor(found.x).view(-1, e.ways)
    return q @ w[:-1] + w[-1]


def trained_head(head, inputs, e, config):
    descent = torch.optim.SGD(head.parameters(), 0.01, 0.9, dampening=0.9, weight_decay=0.001)
    for epoch in range(config["epochs"]):
        for batch in Key().fork(epoch).permutation(len(e.y)).split(4):
            descent.zero_grad()
            F.cross_entropy(head(inputs(e.x[batch].detach())), e.y[batch]).backward()
            descent.step()
    return head(inputs(e.q)).detach()


def starting_head(e, bias):
    d = e.x.shape[1]
    head, noise = nn.Linear(d, e.ways, bias), Key().fork("head").uniform(e.ways, d + 1) / d**0.5
    head.weight.data = noise[:, :-1].clone()
    if bias:
        head.bias.data = noise[:, -1].clone()
    return head


def baseline(_, e, config):
    return trained_head(starting_head(e, True), lambda x: x, e, config)


def baseline_pp(_, e, config):
    head = nn.utils.parametrizations.weight_norm(starting_head(e, False))
    return trained_head(head, lambda x: 2 * unit(x), e, config)


def meta_baseline(net, e, _):
    return net("head.cosine_scale", 1) * unit(e.q) @ unit(means(e.x, e.y)).T


def ppa(net, e, _):
    d = e.x.shape[1]

    def logits(x):
        return e.q @ unit(net.linear("head.fc2", net.linear("head.fc1", unit(x), d).relu(), d)).T

    own = means(e.x, e.y)
    everyone = net.base(d).index_copy(0, e.classes, own)
    return logits(own), F.cross_entropy(logits(everyone), e.classes[e.answers])


def leo(net, e, config):
    d, k = e.x.shape[1], config["latents"]
    e = replace(e, x=unit(e.x), q=unit(e.q))

    def draw(both, offset, key):
        mean, log = both.chunk(2, -1)
        normal = torch.distributions.Normal(
            mean, (log.clamp_max(3).exp() - 1 + offset).clamp_min(1e-10)
        )
        if not net.training:
            return mean, 0
        noise = key.normal(e.tasks, *mean.shape)[e.task]
        value, prior = mean + normal.scale * noise, torch.distributions.Normal(0, 1)
        # The density from the noise, which a tiny deviation would round away.
        return value, (prior.log_prob(noise) - normal.scale.log() - prior.log_prob(value)).mean()

    def decode(code, step):
        both = net.linear("head.decoder", code, 2 * d, False)
        return draw(both, math.sqrt(2 / (e.ways + d)), Key().fork("decoder", step))[0]

    def descend(z, rates, weights_of):
        for step in range(config["steps"]):
            loss = e.ways * F.cross_entropy(e.x @ weights_of(z, step).T, e.y)
            z = z - rates * torch.autograd.grad(loss, z, create_graph=True)[0]
        return z

    h = net.linear("head.encoder", e.x, k, False)
    x = torch.stack([torch.stack([torch.cat([a, b]) for b in h]) for a in h])
    for i in (1, 2, 3):
        x = net.linear(f"head.relation{i}", x.relu() if i > 1 else x, 2 * k, False)
    start, kl = draw(means(x.mean(1), e.y), 0, Key().fork("code"))
    code = descend(start, net("head.code_rates", k), decode)
    w = descend(decode(code, config["steps"]), net("head.weight_rates", d), lambda w, _: w)
    rows = unit(net("head.decoder.weight").T)
    penalty = 0.76 * kl + 5.8e-6 * F.mse_loss(start, code.detach())
    penalty = penalty + 0.19 * F.mse_loss(rows @ rows.T, torch.eye(k))
    return e.q @ w.T, F.cross_entropy(e.q @ w.T, e.answers) + penalty * net.training


def wdae(net, e, config):
    d = e.x.shape[1]
    base, own = unit(net.base(d)), unit(means(unit(e.x), e.y))
    places = e.classes if net.training else 12 + torch.arange(e.ways)
    clean = base.index_copy(0, places, own) if net.training else torch.cat([base, own])
    w = clean
    if net.training:
        w = unit(clean + 0.08 * Key().fork("noise").normal(e.tasks, 12, d)[e.task])
    edges = (5 * clean @ clean.T - 1e8 * torch.eye(len(w))).detach().softmax(1)
    shares, nearest = edges.topk(10)
    shares = shares / shares.sum(1, keepdim=True)

    def with_messages(name, x):
        h = net.linear(name, x, 3 * d)
        pairs = F.leaky_relu(net.norm(f"{name}_bn", (h[:, None] + h[nearest]).flatten(0, 1)))
        return torch.cat([x, (shares[..., None] * pairs.view(len(x), 10, -1)).sum(1)], 1)

    hidden = net.linear("head.update", with_messages("head.message1", w), 3 * d, False)
    x = torch.cat([w, unit(F.leaky_relu(net.norm("head.update_bn", hidden)))], 1) / math.sqrt(2)
    residual, gate = net.linear("head.output", with_messages("head.message2", x), 2 * d).chunk(2, 1)
    out = unit(w + gate.sigmoid() * unit(residual))
    if not net.training:
        out = w + config["step"] * (out - w)
    logits = net("head.cosine_scale", 1) * unit(e.q) @ unit(out).T
    if not net.training:
        return logits[:, places]
    loss = F.cross_entropy(logits, places[e.answers]) + d * F.mse_loss(out, base)
    return logits[:, places], loss


def rectified(net, e):
    centre = net.base(e.x.shape[1]).mean(0)
    x, q = unit(e.x - centre), unit(e.q - centre)
    q = q + x.mean(0) - q.mean(0)
    both = torch.cat([x, q])
    p = (10 * unit(both) @ unit(means(x, e.y)).T).softmax(1)
    labels = torch.cat([e.y, p[len(x) :].argmax(1)])
    return q, means(p.gather(1, labels[:, None]) * both, labels)


def bd_cspn(net, e, _):
    q, prototypes = rectified(net, e)
    return 10 * unit(q) @ unit(prototypes).T


def laplacianshot(net, e, _):
    q, prototypes = rectified(net, e)
    nearest, unary = apart(q, q).argsort(1)[:, 1:3], apart(q, prototypes)
    logits = -unary
    for _ in range(20):
        logits = -unary + 0.7 * logits.softmax(1)[nearest].sum(1)
    return logits


def tim(_, e, config):
    x, q = unit(e.x.detach()), unit(e.q.detach())
    w = means(x, e.y).requires_grad_()
    adam = torch.optim.Adam([w], config.get("rate", 0.001))
    for _ in range(config["steps"]):
        p = (-7.5 * apart(q, w)).softmax(1)
        information = (
            torch.special.entr(p.mean(0)).sum() - 0.1 * torch.special.entr(p).sum(1).mean()
        )
        adam.zero_grad()
        (0.1 * F.cross_entropy(-7.5 * apart(x, w), e.y) - information).backward()
        adam.step()
    return -7.5 * apart(q, w.detach())


def pt_map(_, e, config):
    """With each transport solved afresh, until it no longer moves."""
    x, q = (unit((t.detach() + 1e-6).sqrt()) for t in (e.x, e.q))
    x, q = unit(x - x.mean(0)), unit(q - q.mean(0))

    def transport(centres):
        plan = (-10 * apart(q, centres)).exp()
        for _ in range(config["iterations"]):
            plan = plan / plan.sum(1, keepdim=True)
            plan = plan / plan.sum(0) * len(q) / e.ways
        return plan

    centres = means(x, e.y)
    for _ in range(config["steps"]):
        shares = torch.cat([F.one_hot(e.y), transport(centres)])
        centres += 0.2 * (shares.T @ torch.cat([x, q]) / shares.sum(0)[:, None] - centres)
    return transport(centres).log()


def gnn(net, e, config):
    width, known = config["width"], len(e.y)

    def normalised(name, x):
        return net.norm(name, x.flatten(0, -2), always_batch=True).view_as(x)

    z = normalised("head.bn", net.linear("head.embed", torch.cat([e.x, e.q]), 128))
    z = torch.cat([z, F.pad(F.one_hot(e.y), (0, 0, 0, len(e.q)))], 1)
    order = Key().fork("graphs").permutation(len(e.q))
    groups = torch.cat([order, order])[: -(-len(order) // e.ways) * e.ways].split(e.ways)
    x = torch.stack([torch.cat([z[:known], z[known + group]]) for group in groups])
    for i in (1, 2, 3):
        name, h = f"head.layer{i}", (x[:, :, None] - x[:, None]).abs()
        for j, out in enumerate((2 * width, 2 * width, width, width), 1):
            h = F.leaky_relu(normalised(f"{name}.bn{j}", net.linear(f"{name}.fc{j}", h, out)))
        edges = (net.linear(f"{name}.fc5", h, 1)[..., 0] - 1e8 * torch.eye(x.shape[1])).softmax(2)
        y = net.linear(
            f"{name}.update", torch.cat([x, edges @ x], 2), width // 2 if i < 3 else e.ways
        )
        if i < 3:
            x = torch.cat([x, F.leaky_relu(normalised(f"{name}.bn", y))], 2)
    return y[:, known:].flatten(0, 1)[order.argsort()]


def dsn(_, e, __, refines=False):
    """By the SVD, which the C++ does without."""
    centres, bases = means(e.x, e.y), []
    for n in range(e.ways):
        rows = e.x[e.y == n] - centres[n]
        bases.append(torch.linalg.svd(rows[:-1], full_matrices=False).Vh)
    if refines:
        shares = torch.cat([F.one_hot(e.y), (-apart(e.q, centres)).softmax(1)])
        centres = shares.T @ torch.cat([e.x, e.q]) / shares.sum(0)[:, None]
    gaps = [(e.q - c) - (e.q - c) @ b.T @ b for c, b in zip(centres, bases, strict=True)]
    logits = -torch.stack(gaps, 1).norm(dim=2)
    overlap = sum((a @ b.T).square().sum() for a, b in itertools.permutations(bases, 2))
    return logits, F.cross_entropy(logits, e.answers) + 0.03 * overlap


def dsn_mr(net, e, config):
    return dsn(net, e, config, refines=True)


def anil(net, e, config):
    theta = [net("head.linear.weight", e.ways, e.x.shape[1]), net("head.linear.bias", e.ways)]
    second = config.get("second_order", True)
    for _ in range(config["steps"]):
        loss = F.cross_entropy(F.linear(e.x, *theta), e.y)
        grads = torch.autograd.grad(loss, theta, create_graph=second, retain_graph=True)
        theta = [w - config["rate"] * g for w, g in zip(theta, grads, strict=True)]
    return F.linear(e.q, *theta)


def r2d2(net, e, _):
    """In the primal form."""
    ridge = net("head.log_ridge", 1).exp() * torch.eye(e.x.shape[1])
    w = torch.linalg.solve(e.x.T @ e.x + ridge, e.x.T @ F.one_hot(e.y).double())
    return net("head.gain", 1) * e.q @ w + net("head.bias", 1)


def tapnet(net, e, config):
    centres, phi = (
        means(e.x, e.y).detach(),
        net("head.references", config["references"], e.x.shape[1]),
    )
    if not net.training or len(phi) != e.ways:
        chosen = []
        for distances in apart(centres, phi):
            chosen.append(next(i for i in distances.argsort().tolist() if i not in chosen))
        phi = phi[chosen]
    errors = (unit(e.ways * phi - phi.sum(0)) - unit(centres)).detach()
    null = torch.linalg.svd(errors).Vh[e.ways :].T
    return -apart(e.q @ null, phi @ null)


def snail(net, e, config):
    """A whole sequence for each query."""
    filters, length = config["filters"], len(e.y) + 1
    known = torch.cat([e.x, F.one_hot(e.y)], 1)
    x = torch.stack([torch.cat([known, F.pad(q, (0, e.ways))[None]]) for q in e.q])
    for block, values in enumerate((filters // 4, filters, 2 * filters)):
        for i in range(math.ceil(math.log2(length)) if block else 0):
            name, c, dilation = f"head.time{block}.{i}", x.shape[2], 2 ** (i + 1)
            w = net(f"{name}.weight", 2 * filters, 2 * c).view(-1, 2, c).mT
            y = F.conv1d(
                F.pad(x.mT, (dilation, 0)), w, net(f"{name}.bias", 2 * filters), dilation=dilation
            )
            x = torch.cat([x, (y[:, :filters].tanh() * y[:, filters:].sigmoid()).mT], 2)
        parts = (("query", 2 * values), ("key", 2 * values), ("value", values))
        q, k, v = (net.linear(f"head.attention{block}.{part}", x, width) for part, width in parts)
        x = torch.cat([x, F.scaled_dot_product_attention(q, k, v, is_causal=True)], 2)
    return net.linear("head.output", x[:, -1], e.ways)
