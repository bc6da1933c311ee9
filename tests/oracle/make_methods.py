"""Writes the golden files of the backbones, learners and objectives."""

import itertools

import measures
import objectives
import svm
import torch
import torch.nn.functional as F
from backbones import make_encoder, pool
from golden import Case, Config, fill, gradients, noise, statistics, write
from learners import Maml, Task, make_learner
from torch import Tensor, nn


def images(name: str, groups: int, count: int, size: int) -> Tensor:
    return noise(name, groups, count, size, size, 3).permute(0, 1, 4, 2, 3).contiguous()


def labels(ways: int, each: int) -> list[int]:
    return [n for n in range(ways) for _ in range(each)]


def episode(name: str, ways: int, shots: int, queries: int, tasks: int = 1) -> Case:
    return {
        "name": name,
        "tasks": tasks,
        "query_sets": tasks,
        "support_labels": labels(ways, shots),
        "query_labels": labels(ways, queries),
    }


def tasks_of(e: Case, size: int) -> list[Task]:
    y, answers = torch.tensor(e["support_labels"]), torch.tensor(e["query_labels"])
    support = images(e["name"] + ".support", e["tasks"], len(y), size)
    query = images(e["name"] + ".query", e["query_sets"], len(answers), size)
    return [Task(support[t], y, query[t % len(query)], answers) for t in range(e["tasks"])]


def backbone_case(config: Config, size: int, parameters: int) -> Case:
    model = fill(nn.ModuleDict({"encoder": make_encoder(config, size)}))
    assert sum(p.numel() for p in model.parameters()) == parameters
    x, expected = images("images", 1, 3, size)[0], {}
    for mode in ("evaluation", "training"):
        maps = model.encoder.train(mode == "training")(x)
        expected |= {f"{mode}/maps": maps, f"{mode}/features": pool(maps, config)}
    expected |= statistics(model)
    return {"backbone": config, "size": size, "parameters": parameters, "expected": expected}


def backbone_cases() -> dict[str, Case]:
    def resnet(plain: bool) -> Config:
        return {"kind": "RESNET12", "resnet12": {"drop_rate": 0, "plain_relu_after_sum": plain}}

    cases = {
        f"conv4_{pooling.lower()}": ({"kind": "CONV4", "pooling": pooling}, 37, 113_088)
        for pooling in ("AVERAGE", "MAX", "FLATTEN")
    } | {
        "resnet12": (resnet(False), 32, 12_424_320),
        "resnet12_plain_relu": (resnet(True), 18, 12_424_320),
        "resnet10": ({"kind": "RESNET"}, 70, 4_905_792),
        "resnet18": ({"kind": "RESNET", "resnet": {"depth": 18}}, 40, 11_176_512),
        "resnet50": ({"kind": "RESNET", "resnet": {"depth": 50}}, 40, 23_508_032),
        "wrn": ({"kind": "WRN"}, 11, 36_579_360),
        "wrn_preactivation": ({"kind": "WRN_PREACTIVATION"}, 7, 36_482_880),
        "vit": ({"kind": "VIT"}, 224, 21_665_664),
    }
    return {name: backbone_case(*arguments) for name, arguments in cases.items()}


def conv4(width: int = 8, pooled_blocks: int = 4, **rest: object) -> Config:
    return {"kind": "CONV4", "conv4": {"width": width, "pooled_blocks": pooled_blocks}, **rest}


def maml(kind: str = "MAML", **inner: object) -> Config:
    return {"kind": kind, "temperature": 0.5, "inner_loop": {"steps": 3, **inner}}


def imp(alpha: float, variance: float) -> Config:
    return {"kind": "IMP", "imp": {"alpha": alpha, "initial_variance": variance}}


def metaoptnet(**options: object) -> Config:
    return {"kind": "METAOPTNET", "metaoptnet": options}


PROTONET = {"kind": "PROTONET", "temperature": 2}
FEAT = {"kind": "FEAT", "temperature": 4, "feat": {"attention_dropout": 0, "output_dropout": 0}}
CLUSTERING_IMP = imp(0.3, 0.4)
SMOOTHED_SVM = metaoptnet(label_smoothing=0.1, initial_scale=1.5)


def learner_case(learner: Config, **changes: object) -> Case:
    """Two tasks at once, in training and in testing."""
    case = {"backbone": conv4(), "size": 18, "learner": learner}
    case |= {"episode": episode("task", 3, 2, 2, tasks=2), **changes}
    model, expected = make_learner(case, case["episode"]), {}
    for mode in ("testing", "training"):
        model.train(mode == "training")
        outcomes = [model.solve(task) for task in tasks_of(case["episode"], case["size"])]
        loss = sum(o.loss for o in outcomes) / len(outcomes)
        expected[f"{mode}/logits"] = torch.stack([o.logits for o in outcomes])
        expected[f"{mode}/scores"] = torch.stack([o.scores for o in outcomes])
        expected[f"{mode}/loss"] = loss
    if learner["kind"] == "IMP":
        case["clusters"] = {"opened": model.head.opened, "dropped": model.head.dropped}
    return case | {"expected": expected | gradients(loss, model)}


def learner_cases() -> dict[str, Case]:
    cases = {}
    for kind, order, mode in itertools.product(
        ("MAML", "UNICORN_MAML", "PROTOMAML"), (1, 2), ("RUNNING", "SUPPORT", "TRANSDUCTIVE")
    ):
        config = maml(kind, second_order=order == 2, query_statistics=mode, test_steps=4)
        cases[f"{kind}_order{order}_{mode}".lower()] = learner_case(config)
    for order in (1, 2):
        config = maml("PROTOMAML", second_order=order == 2, adapt_batch_norm=False)
        cases[f"protomaml_order{order}_held_norm"] = learner_case(config)

    second = maml(second_order=True, steps=2, rate=0.01)
    resnet = {"kind": "RESNET12", "resnet12": {"width": 2, "drop_rate": 0}}
    wrns = [{"kind": kind, "wrn": {"widen": 1}} for kind in ("WRN", "WRN_PREACTIVATION")]
    vit = {"kind": "VIT", "vit": {"patch": 6, "width": 8, "depth": 2, "heads": 2}}
    uneven = episode("task", 3, 2, 2, tasks=2) | {"support_labels": [2, 0, 1, 0, 2, 0]}
    many = episode("task", 3, 4, 2, tasks=2)
    matching, relation = {"kind": "MATCHINGNET"}, {"kind": "RELATIONNET"}
    cases |= {
        "maml_frozen_norm": learner_case(second, backbone=conv4(frozen_batch_norm=True)),
        "maml_flattened": learner_case(second, backbone=conv4(4, 3, pooling="FLATTEN")),
        "maml_resnet12": learner_case(second, backbone=resnet),
        "maml_wrn": learner_case(second, backbone=wrns[0], size=9),
        "maml_wrn_preactivation": learner_case(second, backbone=wrns[1], size=5),
        "maml_vit": learner_case(second, backbone=vit),
        "protonet": learner_case(PROTONET),
        "protonet_uneven": learner_case(PROTONET, episode=uneven),
        "protonet_max_pooled": learner_case(PROTONET, backbone=conv4(8, 3, pooling="MAX")),
        "matchingnet": learner_case(matching),
        "matchingnet_soft": learner_case(matching | {"matchingnet": {"scale": 3}}),
        "matchingnet_plain": learner_case(matching | {"matchingnet": {"full_context": False}}),
        "relationnet_padded": learner_case(relation, backbone=conv4(4, 1)),
        "relationnet_unpadded": learner_case(relation, backbone=conv4(4, 0), size=15),
        "relationnet_tiny_maps": learner_case(relation, backbone=conv4(4, 3)),
        "feat": learner_case(FEAT),
        "feat_uneven": learner_case(FEAT, episode=uneven),
        "imp_means": learner_case({"kind": "IMP"}, episode=many),
        "imp_opening": learner_case(CLUSTERING_IMP, episode=many),
        "imp_dropping": learner_case(imp(1, 0.02), episode=many),
        "svm": learner_case(SMOOTHED_SVM, episode=many),
        "svm_high_cost": learner_case(metaoptnet(cost=0.4), episode=many),
        "ridge": learner_case(metaoptnet(kind="RIDGE")),
    }
    assert cases["imp_means"]["clusters"]["opened"] == 0
    assert 0 < cases["imp_opening"]["clusters"]["opened"] < 40
    assert cases["imp_dropping"]["clusters"]["dropped"] > 0
    return cases


def objective_case(learner: Config, objective: Config, batch: list[Case], done: float = 0) -> Case:
    case = {"backbone": conv4(), "size": 18, "learner": learner, "objective": objective}
    case |= {"batch": batch, "progress": done}
    model = make_learner(case, batch[0])
    tasks = [task for e in batch for task in tasks_of(e, case["size"])]
    match objective["kind"]:
        case "EPISODIC":
            loss = objectives.episodic(model, tasks)
        case "LLC":
            loss = objectives.llc(model, tasks, objective["llc"])
        case "MLMT":
            scorer = objectives.adversary(objective["mlmt"]["mda"], model.d, 6)
            model.aux = nn.ModuleDict({"scorer": scorer})
            loss, case["lead"] = objectives.mlmt(fill(model), tasks, objective["mlmt"], done)
    expected = {"total": loss.total} | loss.terms | gradients(loss.total, model)
    # No source says what a metric learner's separate batches leave behind under LLC.
    case["statistics"] = objective["kind"] != "LLC" or isinstance(model, Maml)
    return case | {"expected": expected | (loss.statistics if case["statistics"] else {})}


def llc_case(learner: Config, **options: object) -> Case:
    views = episode("views", 3, 2, 2, tasks=4) | {"query_sets": 1}
    return objective_case(learner, {"kind": "LLC", "llc": options}, [views])


def mlmt_case(
    learner: Config, lead: int, done: float = 0.5, mda: Config | None = None, **mkd: object
) -> Case:
    """On the first episodes where the first target's lead in accuracy has the sign `lead`."""
    options = {"mda": {"scorer_width": 16, "scorer_dropout": 0, **(mda or {})}, "mkd": mkd}
    for seed in range(100):
        batch = [episode(f"source{seed}", 6, 4, 4)]
        batch += [episode(f"target{i}_{seed}", 3, 2, 2) for i in (1, 2)]
        case = objective_case(learner, {"kind": "MLMT", "mlmt": options}, batch, done)
        if max(-1, min(case["lead"], 1)) == lead:
            return case
    raise AssertionError("no such episodes")


def objective_cases() -> dict[str, Case]:
    episodic, tasks = {"kind": "EPISODIC"}, [episode("task", 3, 2, 2, tasks=2)]
    cases = {
        "episodic_maml": objective_case(maml(), episodic, tasks),
        "episodic_feat": objective_case(FEAT, episodic, tasks),
        "llc_maml_order1": llc_case(maml()),
        "llc_maml_order2": llc_case(maml(second_order=True), gamma=0.7),
        "llc_unicorn_order1": llc_case(maml("UNICORN_MAML")),
        "llc_unicorn_order2": llc_case(maml("UNICORN_MAML", second_order=True)),
        "llc_protonet": llc_case(PROTONET, gamma=3),
    }
    for kind in ("KL", "JS", "NMSE", "CENTRED_COSINE"):
        cases[f"llc_{kind.lower()}"] = llc_case(maml(), similarity=kind)
    cases["llc_latents"] = llc_case(maml(), on_latents=True)
    cases["llc_detached_mean"] = llc_case(maml(), similarity="KL", detach_mean=True)
    for (name, learner), (outcome, lead) in itertools.product(
        {"feat": FEAT, "imp": CLUSTERING_IMP, "svm": SMOOTHED_SVM}.items(),
        {"first_teaches": 1, "second_teaches": -1, "tie": 0}.items(),
    ):
        cases[f"mlmt_{name}_{outcome}"] = mlmt_case(learner, lead)
    ramp = {"reversal": 0.6, "reversal_ramp": 0.4, "margin": 3, "weight": 0.5}
    return cases | {
        "mlmt_mid_ramp": mlmt_case(FEAT, 1, done=0.1, mda=ramp),
        "mlmt_first_step": mlmt_case(PROTONET, 1, done=0),
        "mlmt_own_queries": mlmt_case(PROTONET, 1, external_queries=False, temperature=2),
        "mlmt_live_teacher": mlmt_case(PROTONET, 1, detach_teacher=False, weight=3),
        "mlmt_on_logits": mlmt_case(CLUSTERING_IMP, 1, on_logits=True, temperature=4),
        "mlmt_temperature_squared": mlmt_case(PROTONET, -1, times_temperature_squared=True),
        "mlmt_cdan": mlmt_case(FEAT, 1, done=0.1, mda={"kind": "CDAN"}),
        "mlmt_afn": mlmt_case(FEAT, -1, mda={"kind": "AFN"}),
        "mlmt_sym_kl": mlmt_case(FEAT, 1, kind="SYM_KL"),
        "mlmt_sym_kl_softened": mlmt_case(PROTONET, -1, kind="SYM_KL", soften_both=True),
    }


def svm_case(ways: int, shots: int, d: int, scale: float, cost: float) -> Case:
    x = scale * noise("features", ways * shots, d)
    one_hot = F.one_hot(torch.tensor(labels(ways, shots))).double()
    a = svm.solve(x @ x.T + torch.eye(len(x)), one_hot, cost)
    at_bound = a > cost * one_hot - 1e-9
    assert at_bound.any()
    case = {"ways": ways, "shots": shots, "d": d, "scale": scale, "cost": cost}
    return case | {"at_cost": int(at_bound[one_hot == 1].sum()), "expected": {"dual": a}}


def consistency_case(views: int) -> Case:
    outputs = noise("outputs", views, 7, 5)
    expected = measures.consistencies(list(outputs), noise("unadapted", 7, 5))
    return {"shape": outputs.shape, "expected": expected}


def grad_cam_case(**backbone: object) -> Case:
    case = {"backbone": conv4(8, 2, **backbone), "size": 18, "learner": maml()}
    case["episode"] = episode("task", 3, 2, 2)
    (task,) = tasks_of(case["episode"], case["size"])
    heat = measures.grad_cam(make_learner(case, case["episode"]), task)
    return case | {"expected": {"heat": heat}}


def tsne_case(points: int, perplexity: float) -> Case:
    p = measures.affinities(3 * noise("points", points, 6), perplexity)
    y = noise("map", points, 2).requires_grad_()
    (gradient,) = torch.autograd.grad(measures.tsne_cost(p, y), y)
    expected = {"affinities": p, "gradient": gradient}
    return {"points": points, "perplexity": perplexity, "expected": expected}


def main() -> None:
    write("learners", learner_cases())
    write("objectives", objective_cases())
    write("consistency", {f"views{n}": consistency_case(n) for n in (2, 4)})
    write("grad_cam", {"averaged": grad_cam_case(), "flattened": grad_cam_case(pooling="FLATTEN")})
    write("tsne", {"few": tsne_case(12, 4), "episode": tsne_case(100, 30)})
    problems = {
        "one_shot": (5, 1, 16, 1.5, 0.1),
        "five_shot": (5, 5, 16, 1.5, 0.1),
        "low_rank": (4, 6, 3, 2, 0.5),
        "two_way": (2, 8, 6, 1, 0.3),
    }
    write("svm", {name: svm_case(*problem) for name, problem in problems.items()})
    with torch.no_grad():
        write("backbones", backbone_cases())


if __name__ == "__main__":
    main()
