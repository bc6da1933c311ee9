"""Crammer and Singer's dual, by SciPy's general-purpose solver."""

import numpy as np
import torch
from scipy.optimize import Bounds, LinearConstraint, minimize
from torch import Tensor


def solve(kernel: Tensor, one_hot: Tensor, cost: float) -> Tensor:
    """The a that minimises tr(a' K a) / 2 - sum(Y a), where a <= cost Y and rows sum to 0."""
    rows, ways = one_hot.shape
    g, y = np.kron(kernel.detach().numpy(), np.eye(ways)), one_hot.flatten().numpy()
    result = minimize(
        lambda a: (a @ g @ a / 2 - y @ a, g @ a - y),
        np.zeros_like(y),
        jac=True,
        method="SLSQP",
        bounds=Bounds(-np.inf, cost * y),
        constraints=LinearConstraint(np.kron(np.eye(rows), np.ones(ways)), 0, 0),
        options={"ftol": 1e-17, "maxiter": 2000},
    )
    return torch.from_numpy(result.x).view(rows, ways)


def solve_differentiably(kernel: Tensor, one_hot: Tensor, cost: float) -> Tensor:
    """Solves the full KKT system of the constraints that SciPy finds active."""
    rows, ways = one_hot.shape
    y = one_hot.flatten()
    active = solve(kernel, one_hot, cost).flatten() > cost * y - 1e-7
    a = torch.cat([torch.kron(torch.eye(rows), torch.ones(1, ways)), torch.eye(len(y))[active]])
    b = torch.cat([torch.zeros(rows), cost * y[active]])
    top = torch.cat([torch.kron(kernel, torch.eye(ways)), a.T], 1)
    bottom = torch.cat([a, torch.zeros(len(a), len(a))], 1)
    solution = torch.linalg.solve(torch.cat([top, bottom]), torch.cat([y, b]))
    primal, multipliers = solution[: len(y)], solution[len(y) + rows :]
    assert (primal <= cost * y + 1e-12).all() and (multipliers > 0).all() and active.any()
    return primal.view(rows, ways)
