"""Times a first-order LLC step in eager PyTorch, on the work of llc_conv4.textproto.

The views are random tensors made beforehand, so no time goes on sampling or augmentation.
"""

import argparse
import statistics
import time

import torch
from torch import nn
from torch.func import functional_call
from torch.nn import functional

WAYS, QUERIES, VIEWS, INNER_STEPS, SIZE, WIDTH = 5, 15, 4, 5, 84, 64


def conv4() -> nn.Module:
    layers = []
    for inputs in (3, WIDTH, WIDTH, WIDTH):
        layers += [nn.Conv2d(inputs, WIDTH, 3, padding=1), nn.BatchNorm2d(WIDTH)]
        layers += [nn.ReLU(inplace=True), nn.MaxPool2d(2)]
    return nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(WIDTH, WAYS))


def llc_loss(model: nn.Module, views: list[torch.Tensor], queries: torch.Tensor) -> torch.Tensor:
    labels = torch.arange(WAYS)
    outputs = []
    for view in views:
        weights = dict(model.named_parameters())
        for _ in range(INNER_STEPS):
            loss = functional.cross_entropy(functional_call(model, weights, view), labels)
            gradients = torch.autograd.grad(loss, list(weights.values()))
            steps = zip(weights.items(), gradients, strict=True)
            weights = {name: weight - 0.05 * gradient for (name, weight), gradient in steps}
        outputs.append(functional_call(model, weights, queries) / 0.5)
    logits = torch.stack(outputs)
    truth = labels.repeat_interleave(QUERIES).repeat(VIEWS)
    consistency = functional.cosine_similarity(logits, logits.mean(0), dim=-1).mean()
    return functional.cross_entropy(logits.flatten(0, 1), truth) - consistency


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--channels_last", action="store_true")
    arguments = parser.parse_args()
    torch.set_num_threads(arguments.threads)
    layout = torch.channels_last if arguments.channels_last else torch.contiguous_format

    def images(count: int) -> torch.Tensor:
        return torch.randn(count, 3, SIZE, SIZE).contiguous(memory_format=layout)

    model = conv4().to(memory_format=layout)
    optimizer = torch.optim.SGD(model.parameters(), 0.001, 0.9, weight_decay=5e-4, nesterov=True)
    views, queries = [images(WAYS) for _ in range(VIEWS)], images(WAYS * QUERIES)
    times = []
    for _ in range(6):
        start = time.perf_counter()
        optimizer.zero_grad()
        llc_loss(model, views, queries).backward()
        optimizer.step()
        times.append(time.perf_counter() - start)
    print(f"{statistics.median(times[1:]):.2f} s a step")


if __name__ == "__main__":
    main()
