"""Fine-tune an encoder to tell ordered classes apart, by a gradient descent that ends on time."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import nn

from reviewkit.data.arrays import Array, in_parts
from reviewkit.data.progress import Job, duration, tell
from reviewkit.predictor.encoder.network import Network, description, device

# A wider encoder needs a lower learning rate, and fewer rows read in all its passes.
RATE_TIMES_WIDTH, ROWS_TIMES_WIDTH = 1.5e-4 * 384, 25_000 * 384
HEAD_RATE = 2e-3  # It starts from nothing, so it needs longer steps than the layers.
FROZEN = 1 / 3  # Of the layers.


SHORT = 48  # Rows of fewer tokens go 32 to a batch, and others 16, which is faster on a CPU.
WARM_UP = 0.06  # The share of the steps over which the rate rises.
STEPS_TO_TIME = 10  # The first steps are slow, and say little about the rest.


def fine_tune(
    network: Network,
    texts: list[str],
    targets: Array,
    deadline: float,
    rows_after: int = 0,
    passes: int | None = None,
) -> float:
    """Each row of `targets` shares out its weight among the classes. Gives the passes made."""
    rows, wanted = network.read(texts), torch.tensor(targets, dtype=torch.float32, device=device())
    steps = torch.arange(targets.shape[1], dtype=torch.float32, device=device())
    shares = wanted.sum(dim=0) / wanted.sum()
    variance = shares @ (steps - shares @ steps) ** 2
    network.head.bias.data = (shares + 1e-4).log()

    def loss(batch: Array) -> torch.Tensor:
        """Log loss, plus the expected class's squared error: a near miss is a smaller mistake."""
        logs, truth = network([rows[i] for i in batch]).log_softmax(dim=1), wanted[batch]
        errors = ((logs.exp() @ steps)[:, None] - steps) ** 2 / variance
        return (truth * (errors - logs)).sum(dim=1).mean()

    groups = [
        {"params": upper_layers(network), "lr": RATE_TIMES_WIDTH / network.head.in_features},
        {"params": list(network.head.parameters()), "lr": HEAD_RATE},
    ]
    enough = ROWS_TIMES_WIDTH / network.head.in_features
    passes = passes or int(np.clip(round(enough / len(rows)), 2, 4))
    made = descend(groups, loss, np.array([len(r) for r in rows]), passes, deadline, rows_after)
    for parameter in network.body.parameters():
        parameter.data.copy_(parameter.data.bfloat16())  # As a model file keeps them.
    return made


def upper_layers(network: Network) -> list[nn.Parameter]:
    """Freeze the embeddings and the lowest layers, which spares them the backward pass."""
    stacks = [m for m in network.body.modules() if isinstance(m, nn.ModuleList)]
    layers = max(stacks, key=len)
    network.body.requires_grad_(False)
    return list(layers[int(FROZEN * len(layers)) :].requires_grad_().parameters())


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
        # A little noise, so that each pass deals other batches.
        order = np.argsort(lengths * random.uniform(0.95, 1.05, len(lengths)), kind="stable")
        parts = in_parts(order, size)
        plan += [parts[i] for i in random.permutation(len(parts))]
    return plan


class Clock:
    """Counts the steps, plans no more of them than there is time for, and shows the time left."""

    def __init__(self, most: int, deadline: float, spare_steps: float) -> None:
        self.most, self.deadline, self.spare_steps = most, deadline, spare_steps
        self.step, self.steps = 0, most
        self.job = Job(started=time.monotonic())
        tell(f"Fine-tuning on {description()}")

    def tick(self) -> bool:
        """Count a step, and say whether there is another."""
        self.step += 1
        now = time.monotonic()
        pace, allowed = max(now - self.job.started, 1e-9) / self.step, self.deadline - now
        if self.step >= STEPS_TO_TIME or allowed <= 0:
            affordable = int(min(allowed / pace - self.spare_steps, self.most))
            self.steps = min(self.most, self.step + max(affordable, 0))
        if self.step == STEPS_TO_TIME:
            left = (self.steps - self.step + self.spare_steps) * pace
            tell(f"Fine-tuning takes {self.steps:,} steps, with about {duration(left)} left")
        self.job.reach(self.step / (self.steps + self.spare_steps))
        return self.step < self.steps
