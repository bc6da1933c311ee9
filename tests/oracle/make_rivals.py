"""Writes the golden files of the rival learners, objectives and pre-trainings."""

from dataclasses import replace

import rival_heads
import rival_loops
import rival_maps
import rival_objectives
import torch
import torch.nn.functional as F
from golden import write
from make_methods import conv4, episode, images, tasks_of
from rival_parts import Episode, Net

CLASSES = [[7, 2, 9], [0, 11, 4]]  # of two tasks, among 12
VIT = {"kind": "VIT", "vit": {"patch": 6, "width": 8, "depth": 1, "heads": 2}}
UNEVEN = episode("task", 3, 2, 2, tasks=2) | {"support_labels": [2, 0, 1, 0, 2, 0]}
SINGLE = episode("task", 3, 1, 2, tasks=2)


def episodes_of(e, size):
    tasks = tasks_of(e, size)
    return [
        Episode(
            t.support,
            t.support_labels,
            t.query,
            t.query_labels,
            torch.tensor(CLASSES[i]),
            i,
            len(tasks),
        )
        for i, t in enumerate(tasks)
    ]


def gradients(loss, net):
    grads = torch.autograd.grad(loss, list(net.weights.values()), materialize_grads=True)
    return {f"d/{name}": grad for name, grad in zip(net.weights, grads, strict=True)}


def solve(net, e, kind, settings):
    for module in (rival_loops, rival_maps, rival_heads):
        if method := getattr(module, kind, None):
            break
    if method.__module__ == "rival_heads":
        x, q, y = e.x, e.q, e.y
        if kind.startswith("dsn") and len(y) == e.ways:
            x, q, y = torch.cat([x, x.flip(3)]), torch.cat([q, q.flip(3)]), y.repeat(2)
        e = replace(e, x=net.features(x), y=y, q=net.features(q)[: len(e.q)])
    result = method(net, e, settings)
    return result if isinstance(result, tuple) else (result, F.cross_entropy(result, e.answers))


def learner_case(kind, field=None, settings=None, trains=True, **changes):
    case = {"backbone": conv4(8, 3), "size": 18, "classes": CLASSES, "progress": 0.12}
    case |= {"episode": episode("task", 3, 2, 2, tasks=2), **changes}
    case["learner"] = {"kind": kind.upper()} | ({field: settings} if field else {})
    net, expected = Net(case["backbone"], case["size"]), {}
    net.progress = case["progress"]
    for mode in ("testing", "training") if trains else ("testing",):
        net.training = mode == "training"
        solved = [solve(net, e, kind, settings) for e in episodes_of(case["episode"], case["size"])]
        expected[f"{mode}/logits"] = torch.stack([logits for logits, _ in solved])
    if trains:
        expected["loss"] = sum(loss for _, loss in solved) / len(solved)
        expected |= gradients(expected["loss"], net)
    assert kind != "meta_adam" or net.mixed
    return case | {"expected": expected}


def learner_cases():
    loop = {"steps": 3, "rate": 0.1, "second_order": True, "query_statistics": "TRANSDUCTIVE"}
    first_order = loop | {"second_order": False}
    roots = {"power": 0.5, "unit_length": False, "cost": 2}
    many = episode("task", 3, 2, 7, tasks=2)
    fitted = {
        "simpleshot": (),
        "baseline": ("baseline", {"epochs": 20}),
        "baseline_pp": ("baseline", {"epochs": 20}),
        "bd_cspn": (),
        "laplacianshot": (),
        "tim": ("tim", {"steps": 30}),
    }
    trained = {
        "meta_baseline": (),
        "ppa": (),
        "leo": ("leo", {"latents": 4, "steps": 2, "dropout": 0}),
        "wdae": ("wdae", {"dropout": 0, "step": 0.6}),
        "anil": ("head_loop", {"steps": 3, "rate": 0.2}),
        "mtl": ("head_loop", {"steps": 3, "rate": 0.2, "second_order": False}),
        "boil": ("inner_loop", loop),
        "meta_sgd": ("inner_loop", loop | {"steps": 1}),
        "la_pid": ("inner_loop", first_order),
        "meta_adam": ("inner_loop", loop),
        "meta_lstm": ("inner_loop", first_order),
        "r2d2": (),
        "tapnet": ("tapnet", {"references": 3}),
        "snail": ("snail", {"filters": 4}),
        "tadam": (),
        "dn4": (),
        "frn": (),
        "deepbdc": (),
        "can": (),
        "fewture": ("fewture", {"steps": 3, "masked": 2}),
        "cpea": ("cpea", {"dropout": 0}),
    }
    cases = {kind: learner_case(kind, *own, trains=False) for kind, own in fitted.items()}
    cases |= {kind: learner_case(kind, *own) for kind, own in trained.items()}
    for kind in ("dn4", "frn", "fewture"):
        cases[f"{kind}_uneven"] = learner_case(kind, *trained[kind], episode=UNEVEN)
    for kind in ("deepbdc", "fewture"):
        cases[f"{kind}_one_shot"] = learner_case(kind, *trained[kind], episode=SINGLE)
    for kind in ("cpea", "fewture"):
        cases[f"{kind}_vit"] = learner_case(kind, *trained[kind], backbone=VIT)
    odd = episode("task", 3, 2, 2, tasks=2) | {"query_labels": [0, 0, 1, 1, 2, 2, 2]}
    # These solve by other means than the C++, which has a ridge or stops sooner.
    loosely = {"tolerance": 1e-4}
    return cases | {
        "tapnet_spare": learner_case("tapnet", "tapnet", {"references": 5}),
        "tpn": learner_case("tpn", episode=many),
        "gnn": learner_case("gnn", "gnn", {"width": 4}, episode=odd),
        "lda": learner_case("lda", trains=False, episode=UNEVEN),
        "lda_primal": learner_case("lda", trains=False, episode=episode("task", 3, 4, 2, tasks=2)),
        "rfs": learner_case("rfs", "rfs", {"steps": 100}, False, **loosely),
        "rfs_roots": learner_case("rfs", "rfs", roots | {"steps": 300}, False, **loosely),
        "pt_map": learner_case(
            "pt_map", "ptmap", {"steps": 3, "iterations": 3000}, False, episode=many, **loosely
        ),
        "dsn": learner_case("dsn", episode=UNEVEN, **loosely),
        "dsn_mr": learner_case("dsn_mr", **loosely),
        "dsn_mr_mirrored": learner_case("dsn_mr", episode=SINGLE, **loosely),
    }


def step_case(case, terms_of):
    case = {"backbone": conv4(8, 3), "size": 18, "progress": 0} | case
    net = Net(case["backbone"], case["size"])
    net.training, net.progress = True, case["progress"]
    terms = terms_of(net)
    total = sum(value * weight for value, weight in terms.values())
    expected = {name: value for name, (value, _) in terms.items()} | {"total": total}
    return case | {"expected": expected | gradients(total, net)}


def objective_case(kind, progress=0, **ata):
    e = episode("task", 3, 2, 2)
    objective, batch, extra = {"kind": kind.upper(), "ata": ata}, [e], ata
    if kind == "ldp":
        objective["ldp"], extra = {"momentum": 0.9}, images("crops.query", 2, 6, 18)
        batch.append(e | {"name": "crops", "query_sets": 2})
    case = {"objective": objective, "batch": batch, "progress": progress}
    return step_case(
        case, lambda net: getattr(rival_objectives, kind)(net, episodes_of(e, 18)[0], extra)
    )


def pretraining_case(kind):
    e = episode("task", 2, 1, 1) | {"query_labels": [3, 0, 11, 3, 5, 8, 1, 7]}
    (task,) = tasks_of(e, 18)
    method = getattr(rival_objectives, kind)
    case = {"pretraining": kind.upper(), "batch": [e]}
    return step_case(case, lambda net: method(net, task.query, task.query_labels))


def main():
    write("rival_learners", learner_cases())
    steps = {"ft": objective_case("ft"), "ldp": objective_case("ldp")}
    steps |= {f"afa_{percent}": objective_case("afa", percent / 100) for percent in (20, 50, 80)}
    for kind in ("ata", "fap"):
        for p in (0, 1):
            steps[f"{kind}_filter{p}"] = objective_case(kind, steps=2, rate=3, filter_probability=p)
    for kind in ("linear", "mlp", "cosine", "baseline_pp", "rotation", "s2m2"):
        steps[f"pretraining_{kind}"] = pretraining_case(kind)
    write("rival_objectives", steps)


if __name__ == "__main__":
    main()
