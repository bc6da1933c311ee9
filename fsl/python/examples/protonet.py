"""Trains a ProtoNet in plain PyTorch on fsl's episodes, and pairs it with a row of fsl's.

Usage: protonet.py [DATA_SET [ROW [STEPS [TEST_EPISODES]]]]
"""

import sys

import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader

import fsl

name, rival, steps, tests = (
    sys.argv[1:] + ["mini_imagenet", "FEAT", "300", "200"][len(sys.argv) - 1 :]
)
pack, results = fsl.Pack(name), fsl.Results()
test = pack.test_episodes(int(tests))


def block(inputs: int) -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(inputs, 32, 3, padding=1), nn.BatchNorm2d(32), nn.MaxPool2d(2), nn.ReLU()
    )


def logits(net: nn.Module, support: Tensor, query: Tensor) -> Tensor:
    features = net(torch.cat([support, query]).permute(0, 3, 1, 2) / 255).flatten(1)
    prototypes = features[: len(support)].unflatten(0, (test.ways, -1)).mean(1)
    return -torch.cdist(features[len(support) :], prototypes).square() / 16


for seed in range(3):
    torch.manual_seed(seed)
    net = nn.Sequential(block(3), block(32), block(32), block(32))
    optimizer, losses = torch.optim.Adam(net.parameters()), []
    for e in DataLoader(pack.train_episodes(int(steps), seed=seed), batch_size=None):
        loss = nn.functional.cross_entropy(logits(net, e.support, e.query), e.query_labels)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
    with torch.no_grad():
        scores = [logits(net.eval(), e.support, e.query) for e in DataLoader(test, batch_size=None)]
    results.record(
        "My ProtoNet",
        test,
        scores,
        seed=seed,
        settings={"steps": steps},
        curves={"loss/total": losses},
        replace=True,
    )

print(results.frame("SELECT seed, mean, ci95 FROM results WHERE row_label LIKE 'My ProtoNet%'"))
print(results.verdict("My ProtoNet", rival, test))
