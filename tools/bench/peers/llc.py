"""An LLC step around MAML: with `higher`, and with `torch.func`."""

from collections.abc import Callable

import higher
import torch
from torch import Tensor, func, nn
from torch.nn import functional

from tools.bench.peers.setting import WAYS, Setting, Step, labels, training

RATE = 0.05

Weights = dict[str, Tensor]
# From supports [views, S, ...] and queries to logits [views, Q, N].
Predict = Callable[[Tensor, Tensor], Tensor]


def with_higher(model: nn.Module, setting: Setting, second_order: bool) -> Predict:
    truth = labels(WAYS, setting.shots)
    descent = torch.optim.SGD(model.parameters(), RATE)

    def constant(gradients: list[Tensor]) -> list[Tensor]:
        return [gradient.detach() for gradient in gradients]

    def one(view: Tensor, queries: Tensor) -> Tensor:
        with higher.innerloop_ctx(model, descent, copy_initial_weights=False) as (adapted, inner):
            for _ in range(setting.inner_steps):
                loss = functional.cross_entropy(adapted(view), truth)
                inner.step(loss, grad_callback=None if second_order else constant)
            return adapted(queries)

    return lambda views, queries: torch.stack([one(view, queries) for view in views])


def with_func(model: nn.Module, setting: Setting, second_order: bool) -> Predict:
    truth = labels(WAYS, setting.shots)
    func.replace_all_batch_norm_modules_(model)

    def forward(weights: Weights, images: Tensor) -> Tensor:
        return func.functional_call(model, weights, images)

    def loss(weights: Weights, view: Tensor) -> Tensor:
        return functional.cross_entropy(forward(weights, view), truth)

    gradient, score = func.grad(loss), forward
    if setting.variant == "compiled":
        gradient, score = torch.compile(gradient), torch.compile(score)

    def one(view: Tensor, queries: Tensor) -> Tensor:
        weights = dict(model.named_parameters())
        for _ in range(setting.inner_steps):
            at = weights if second_order else {name: w.detach() for name, w in weights.items()}
            gradients = gradient(at, view)
            weights = {name: w.sub(gradients[name], alpha=RATE) for name, w in weights.items()}
        return score(weights, queries)

    if setting.variant == "vmap":
        batched: Predict = func.vmap(one, in_dims=(0, None), randomness="different")
        return batched
    return lambda views, queries: torch.stack([one(view, queries) for view in views])


def llc(backbone: nn.Module, features: int, setting: Setting, second_order: bool) -> Step:
    model = nn.Sequential(backbone, nn.Linear(features, WAYS)).to(memory_format=setting.layout)
    predict = (with_higher if setting.variant == "eager" else with_func)(
        model, setting, second_order
    )
    views = setting.images(setting.views * WAYS * setting.shots).unflatten(0, (setting.views, -1))
    queries = setting.images(WAYS * setting.queries)
    truth = labels(WAYS, setting.queries).repeat(setting.views)

    def loss() -> Tensor:
        logits = predict(views, queries)
        consistency = functional.cosine_similarity(logits, logits.mean(0), dim=-1).mean()
        return functional.cross_entropy(logits.flatten(0, 1), truth) - consistency

    return training(model, loss, setting)
