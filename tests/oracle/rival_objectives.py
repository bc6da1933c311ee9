"""The rivals' objectives around ProtoNet, and their pre-trainings. Each gives weighted terms."""

import math

import torch
import torch.nn.functional as F
from objectives import Reversal
from rival_parts import Key, apart, means, unit


def protonet(net, e, images, **options):
    x, q = net.features(images, **options).split([len(e.x), len(e.q)])
    logits = -apart(q, means(x, e.y))
    return logits, F.cross_entropy(logits, e.answers)


def perturbed(maps, block, a, b):
    noise = Key().fork("noise", block).normal(2, maps.shape[1], 1, 1)
    return maps * (1 + a * noise[0]) + b * noise[1]


def ft(net, e, _):
    loss = protonet(net, e, torch.cat([e.x, e.q]), hook=lambda i, m: perturbed(m, i, 0.3, 0.5))[1]
    return {"cls": (loss, 1)}


def afa(net, e, _):
    clean, noisy, images = [], [], torch.cat([e.x, e.q])

    def deviation(name, channels):
        w = net(name, channels)[:, None, None]
        w = (
            w.detach()
            if net.progress < 150 / 400
            else w
            if net.progress < 250 / 400
            else Reversal.apply(w, 1)
        )
        return F.softplus(w, beta=100)

    def disturb(i, maps):
        a, b = (deviation(f"aux.{name}{i}", maps.shape[1]) for name in ("scale", "shift"))
        noisy.append(perturbed(maps, i, a, b))
        return noisy[-1]

    loss = protonet(net, e, images, hook=disturb)[1]
    net.maps(images, hook=lambda _, maps: clean.append(maps))
    strength = math.tanh(400 * net.progress / 800)
    both = Reversal.apply(torch.cat([clean[-1], noisy[-1]]).mean((2, 3)), strength)
    guesses = net.linear("aux.fc2", net.norm("aux.bn", net.linear("aux.fc1", both, 100)).relu(), 2)
    gaps = []
    for a, b in zip(clean, noisy, strict=True):
        first, second = (torch.einsum("bihw,bjhw->bij", m, m) for m in (a, b))
        gaps.append((first - second).square().sum() / len(a) / (4 * a[0].numel() ** 2))
    domain = F.cross_entropy(guesses, torch.arange(len(both)) // len(images))
    return {"cls": (loss, 1), "domain": (domain, 1), "gram": (sum(gaps) / len(gaps), strength)}


def filtered(images):
    key = Key().fork("filter")
    side = (1, 3, 5, 7, 11, 15)[int(6 * key.unit(1))]
    weight = key.fork("weight").normal(3, 3, side, side) * math.sqrt(2 / (6 * side**2))
    return F.conv2d(images, weight, padding="same")


def ascended(net, e, images, config):
    for _ in range(config["steps"]):
        images = images.detach().requires_grad_()
        loss = protonet(net, e, images, training=False)[1]
        images = images + config["rate"] * torch.autograd.grad(loss, images)[0]
    return images.detach()


def ata(net, e, config):
    images = torch.cat([e.x, e.q])
    images = ascended(net, e, filtered(images) if config["filter_probability"] else images, config)
    return {"cls": (protonet(net, e, images)[1], 1)}


def fap(net, e, config):
    haar = torch.tensor([[1, 1, 1, 1], [1, -1, 1, -1], [1, 1, -1, -1], [1, -1, -1, 1]]) / 2

    def bands(images):
        return F.pixel_unshuffle(images.contiguous()[:, :, None], 2).movedim(2, -1) @ haar.T

    def with_details(images, details):
        mixed = torch.cat([bands(images)[..., :1], details[..., 1:]], -1) @ haar
        return F.pixel_shuffle(mixed.movedim(-1, 2).contiguous(), 2)[:, :, 0]

    def attended(view, x):
        return view * (x * view).sigmoid() + x * (view * x).sigmoid() + view

    x = torch.cat([e.x, e.q])
    noise = bands(Key().fork("details").normal(*x.movedim(1, -1).shape).movedim(-1, 1))
    views = {"noise": with_details(x, noise), "zeros": with_details(x, 0 * noise)}
    if config["filter_probability"]:
        x = filtered(x)
        views = {name: attended(filtered(view), x) for name, view in views.items()}
    else:
        views = {name: ascended(net, e, view, config) for name, view in views.items()}
    x = ascended(net, e, x, config)
    logits, loss = protonet(net, e, x)
    terms = {"cls": (loss, 1)}
    for name, view in views.items():
        other, loss = protonet(net, e, attended(view, x))
        kl = F.kl_div(other.log_softmax(1), logits.softmax(1), reduction="batchmean")
        terms |= {f"cls_{name}": (loss, 1), f"kl_{name}": (kl, 1)}
    return terms


def ldp(net, e, crops):
    """With a teacher that stood at half of the weights, and a momentum of 0.9."""
    x, q = net.features(torch.cat([e.x, e.q])).split([len(e.x), len(e.q)])
    teacher = {name: (0.9 * 0.5 + 0.1) * w.detach() for name, w in net.weights.items()}
    with torch.no_grad():
        local = net.features(crops.flatten(0, 1), theta=teacher)
    whole, each = -apart(q, means(x, e.y)), len(q) // e.ways
    parts = (-apart(local, means(x, e.y))).log_softmax(1).view(len(crops), len(q), -1)
    i, j = (int(Key().fork("pair").unit(draw) * each) for draw in (0, 1))
    return {
        "cls": (F.cross_entropy(whole, e.answers), 1),
        "self_image": (-(whole.softmax(1) * parts).sum(2).mean(), 1),
        "cross_image": (-(whole.softmax(1)[i::each] * parts[:, j::each]).sum(2).mean(), 0.15),
    }


def cosine_logits(net, name, x, classes):
    return net(f"{name}.scale", 1) * unit(x) @ unit(net(f"{name}.weight", classes, x.shape[1])).T


def length_logits(net, x):
    w = net("aux.cosine.length", 12)[:, None] * unit(net("aux.cosine.weight", 12, x.shape[1]))
    return 2 * unit(x) @ w.T


def turned(images):
    turns = torch.arange(4).repeat_interleave(len(images))
    return torch.cat([images.rot90(k, (2, 3)) for k in range(4)]), turns


def linear(net, images, y):
    return {"cls": (F.cross_entropy(net.linear("aux.classifier", net.features(images), 12), y), 1)}


def mlp(net, images, y):
    x = net.features(images)
    d = x.shape[1]
    x = net.linear("aux.fc2", net.norm("aux.bn", net.linear("aux.fc1", x, d)).relu(), d)
    return {"cls": (F.cross_entropy(net.linear("aux.classifier", x, 12), y), 1)}


def cosine(net, images, y):
    return {
        "cls": (F.cross_entropy(cosine_logits(net, "aux.cosine", net.features(images), 12), y), 1)
    }


def baseline_pp(net, images, y):
    return {"cls": (F.cross_entropy(length_logits(net, net.features(images)), y), 1)}


def rotation(net, images, y):
    images, turns = turned(images)
    x = net.maps(images)
    for i in (1, 2):
        x = net.norm(f"aux.bn{i}", net.conv(f"aux.conv{i}", x, x.shape[1], False)).relu()
    loss = F.cross_entropy(cosine_logits(net, "aux.turn", x.mean((2, 3)), 4), turns)
    return cosine(net, images, y.repeat(4)) | {"rotation": (loss, 1)}


def s2m2(net, images, y):
    key = Key().fork("mixup")
    share, place = sorted(key.unit(i) for i in range(3))[1], int(4 * key.unit(3)) - 1
    partners = key.fork("partners").permutation(len(y))

    def mixed(block, x):
        return share * x + (1 - share) * x[partners] if block == place else x

    targets = share * F.one_hot(y, 12) + (1 - share) * F.one_hot(y[partners], 12)
    logits = length_logits(net, net.features(mixed(-1, images), hook=mixed))
    some, turns = turned(images[: len(y) // 4])
    x = net.features(some)
    return {
        "cls_mixup": (F.cross_entropy(logits, targets), 1),
        "cls": (F.cross_entropy(length_logits(net, x), y[: len(y) // 4].repeat(4)), 0.5),
        "rotation": (F.cross_entropy(net.linear("aux.turn", x, 4), turns), 0.5),
    }
