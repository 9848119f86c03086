"""Fine-tune an encoder to tell ordered classes apart."""

import numpy as np
import torch
from torch import nn

from reviewkit.data.arrays import Array
from reviewkit.predictor.encoder.descent import descend
from reviewkit.predictor.encoder.device import device
from reviewkit.predictor.encoder.network import Network

# A wider encoder needs a lower learning rate, and fewer rows read in all its passes.
RATE_TIMES_WIDTH, ROWS_TIMES_WIDTH = 1.5e-4 * 384, 25_000 * 384
HEAD_RATE = 2e-3
FROZEN = 1 / 3  # Of the layers.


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
    heights = torch.arange(targets.shape[1], dtype=torch.float32, device=device())
    shares = wanted.sum(dim=0) / wanted.sum()
    variance = shares @ (heights - shares @ heights) ** 2
    network.head.bias.data = (shares + 1e-4).log()

    def loss(batch: Array) -> torch.Tensor:
        """Log loss, plus the expected class's squared error: a near miss is a smaller mistake."""
        logs, truth = network([rows[i] for i in batch]).log_softmax(dim=1), wanted[batch]
        errors = ((logs.exp() @ heights)[:, None] - heights) ** 2 / variance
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
