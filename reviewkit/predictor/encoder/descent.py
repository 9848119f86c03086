"""Gradient descent that ends on time, with its learning rate brought down all the same."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from reviewkit.data.arrays import Array, in_parts
from reviewkit.data.progress import Job, tell
from reviewkit.predictor.encoder.device import description

SHORT = 48  # Rows of fewer tokens go 32 to a batch, and others 16, which is faster on a CPU.
WARM_UP = 0.06  # The share of the steps over which the rate rises.
STEPS_TO_TIME = 10  # The first steps are slow, and say little about the rest.


def descend(
    groups: list[dict[str, Any]],
    loss: Callable[[Array], torch.Tensor],
    lengths: Array,
    passes: int,
    deadline: float,
    rows_after: int = 0,
) -> float:
    """Lower the `loss` of batches of row numbers, and give the number of passes made.

    `groups` are AdamW's, each with its `params` and highest `lr`. The `deadline` is on
    `time.monotonic`, and leaves time to score `rows_after` rows.
    """
    # A small step is lost in bfloat16, so the optimizer moves float32 copies of the weights.
    weights = [p for group in groups for p in group["params"]]
    exact = [g | {"params": [p.detach().float() for p in g["params"]]} for g in groups]
    copies = [copy for group in exact for copy in group["params"]]
    for copy in copies:
        copy.grad = torch.zeros_like(copy)
    optimizer = torch.optim.AdamW(exact, fused=True)
    size = 32 if lengths.mean() < SHORT else 16
    plan = shuffled_by_length(lengths, size, passes)
    clock = Clock(len(plan), deadline, spare_steps=rows_after / size / 2)
    for rows in plan:
        done = (clock.step + 0.5) / clock.steps
        for group, given in zip(optimizer.param_groups, groups, strict=True):
            group["lr"] = given["lr"] * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
        slopes = torch.autograd.grad(loss(rows), weights, materialize_grads=True)
        for copy, slope in zip(copies, slopes, strict=True):
            copy.grad.copy_(slope)
        torch.nn.utils.clip_grad_norm_(copies, 1.0)
        optimizer.step()
        for weight, copy in zip(weights, copies, strict=True):
            weight.data.copy_(copy)
        if not clock.tick():
            break
    return passes * clock.step / len(plan)


def shuffled_by_length(lengths: Array, size: int, passes: int) -> list[Array]:
    """Shuffled batches, each of rows about as long as each other, so that little is padding."""
    random, plan = np.random.default_rng(0), []
    for _ in range(passes):
        order = np.argsort(lengths * random.uniform(0.95, 1.05, len(lengths)), kind="stable")
        parts = in_parts(order, size)
        plan += [parts[i] for i in random.permutation(len(parts))]
    return plan


class Clock:
    """Counts the steps, plans no more of them than there is time for, and shows the time left."""

    def __init__(self, most: int, deadline: float, spare_steps: float) -> None:
        self.most, self.deadline, self.spare_steps = most, deadline, spare_steps
        self.step, self.steps = 0, most
        self.job = Job()
        tell(f"Fine-tuning on {description()}")

    def tick(self) -> bool:
        """Count a step, and say whether there is another."""
        self.step += 1
        now = time.monotonic()
        pace, allowed = max(now - self.job.started, 1e-9) / self.step, self.deadline - now
        if self.step >= STEPS_TO_TIME or allowed <= 0:
            affordable = int(min(allowed / pace - self.spare_steps, self.most))
            self.steps = min(self.most, self.step + max(affordable, 0))
        self.job.reach(self.step / (self.steps + self.spare_steps))
        return self.step < self.steps
