"""The rivals with an inner loop on the backbone, whose queries are normalised by their batch."""

import math

import torch
import torch.nn.functional as F


def adapt(net, e, config, update, adapts=lambda _: True):
    """`update(step, theta, gradients, loss_at)` gives the next weights."""
    d = net.features(e.x).shape[1]
    start = {name: w for name, w in net.weights.items() if name.startswith("encoder.")}
    start["head.linear.weight"] = net("head.linear.weight", e.ways, d)
    start["head.linear.bias"] = net("head.linear.bias", e.ways)

    def logits(theta, images):
        w = start | theta
        features = net.features(images, theta=w, training=True)
        return F.linear(features, w["head.linear.weight"], w["head.linear.bias"])

    def loss_at(theta):
        return F.cross_entropy(logits(theta, e.x), e.y)

    theta = {name: start[name].clone() for name in sorted(start) if adapts(name)}
    for step in range(config["steps"]):
        grads = torch.autograd.grad(
            loss_at(theta), list(theta.values()), create_graph=config["second_order"]
        )
        theta = update(step, theta, dict(zip(theta, grads, strict=True)), loss_at)
    return logits(theta, e.q)


def each(function, tensors):
    return torch.stack([function(t) for t in tensors.values()])


def boil(net, e, config):
    def update(_, theta, g, __):
        return {name: w - config["rate"] * g[name] for name, w in theta.items()}

    return adapt(net, e, config, update, lambda name: name.startswith("encoder."))


def meta_sgd(net, e, config):
    def update(_, theta, g, __):
        return {
            name: w - net(f"head.rates.{name}", *w.shape) * g[name] for name, w in theta.items()
        }

    return adapt(net, e, config, update)


def la_pid(net, e, config):
    integral, derivative, last = {}, {}, {}

    def update(step, theta, gradients, _):
        count = len(theta)
        deviations = each(lambda w: (w.var() + 1e-12).sqrt(), theta)
        summary = torch.cat(
            [each(torch.mean, theta), deviations, each(torch.mean, gradients).detach()]
        )
        hidden = net.linear("head.fc1", summary, 2 * count).relu()
        ki, kd = net.linear("head.fc2", hidden, 2 * count).relu().chunk(2)
        rates, new = net("head.rates", config["steps"], count)[step], {}
        for i, (name, w) in enumerate(theta.items()):
            g = gradients[name].detach() + 1e-4 * w
            total = 0.9 * integral.get(name, 0) + g
            change = 0.9 * derivative.get(name, 0) + 0.1 * (g - last.get(name, g))
            integral[name], derivative[name], last[name] = total.detach(), change.detach(), g
            new[name] = w - rates[i] * (g + ki[i] * total + kd[i] * change)
        return new

    return adapt(net, e, config, update)


def meta_adam(net, e, config):
    momentum, states = {}, {}

    def read(lstm, x, units):
        for layer in (f"head.{lstm}1", f"head.{lstm}2"):
            states[layer] = net.lstm(layer, x.view(1, -1), states.get(layer), units)
            x = states[layer][0]
        return x[0] * net(f"head.{lstm}s", config["steps"], units)

    def update(step, theta, gradients, loss_at):
        g = each(torch.mean, gradients).detach()
        a = (
            2
            * read("rate", torch.cat([g, each(torch.mean, momentum) if step else g]), len(g))[step]
        )
        b = read("decay", torch.cat([each(torch.mean, theta), g]), len(g))[step]

        def along(u):
            return {n: (1 - b[i]) * w - a[i] * u[n] for i, (n, w) in enumerate(theta.items())}

        direction = gradients
        if step:
            drops = torch.stack([loss_at(theta) - loss_at(along(u)) for u in (gradients, momentum)])
            if drops[1] > 0:
                net.mixed = True
                p = drops.softmax(0).tolist()
                direction = {n: p[0] * gradients[n] + p[1] * momentum[n] for n in theta}
        momentum.update(direction)
        return along(direction)

    return adapt(net, e, config, update)


def meta_lstm(net, e, config):
    state = {}

    def preprocessed(x):
        large = torch.cat([(x.abs() + 1e-8).log() / 10, x.sign()], 1)
        return large.where(
            x.abs() >= math.exp(-10), torch.cat([-torch.ones_like(x), math.exp(10) * x], 1)
        )

    def update(_, theta, gradients, loss_at):
        w, g = (torch.cat([t.flatten() for t in ts.values()])[:, None] for ts in (theta, gradients))
        g = g.detach()
        inputs = torch.cat([preprocessed(loss_at(theta).detach().expand_as(g)), preprocessed(g)], 1)
        state["lstm"] = net.lstm("head.lstm", inputs, state.get("lstm"), 20)
        for gate in ("forget", "input"):
            seen = torch.cat([state["lstm"][0], w, state.get(gate, 0 * g)], 1)
            state[gate] = net.linear(f"head.{gate}", seen, 1)
        parts = (state["forget"].sigmoid() * w - state["input"].sigmoid() * g).split(
            [t.numel() for t in theta.values()]
        )
        return {name: part.view_as(theta[name]) for name, part in zip(theta, parts, strict=True)}

    return adapt(net, e, config, update)
