"""Made-up reviews whose words follow their ratings, loosely."""

from pathlib import Path

import numpy as np
import pandas as pd

INPUTS, SAVED_MODELS = (Path(__file__).with_name(name) for name in ("inputs", "saved_models"))
OPINIONS = [
    ["terrible", "awful", "broke at once", "a waste of money", "never again", "not good 😞"],
    ["poor quality", "disappointed", "I didn't like it", "not good", "flimsy", "sent it back"],
    ["okay", "so so", "nice but small", "not bad", "average", "does the job"],
    ["good", "nice colour", "a little large", "works well", "pleased", "not disappointed"],
    ["excellent", "I love it", "perfect!", "the best yet 😍", "wonderful", "highly recommended"],
]
THINGS = ["kettle", "lamp", "chair", "rug", "clock", "mug", "shelf", "towel", "vase", "tray"]
ASIDES = ["it came on Monday", "I bought it for my sister", "the box was blue", "we use it daily"]


def made_up_reviews(count=400, scale=(1, 2, 3, 4, 5), seed=0):
    """A review table with every optional column but `split`."""
    random = np.random.default_rng(seed)
    steps = random.integers(len(scale), size=count)
    products = random.integers(60, size=count)

    def opinion(step):
        mood = step / (len(scale) - 1) * 4 + random.normal(0, 0.5)
        return random.choice(OPINIONS[int(np.clip(round(mood), 0, 4))])

    def text(step, product):
        parts = [opinion(step) for _ in range(random.integers(2, 6))] + [random.choice(ASIDES)]
        return (
            f"The {THINGS[product % 10]}, after {random.integers(2, 99)} days: {', '.join(parts)}."
        )

    texts = [text(step, product) for step, product in zip(steps, products, strict=True)]
    totals = random.integers(0, 20, size=count)
    return pd.DataFrame(
        {
            "text": texts,
            "rating": np.array(scale)[steps],
            "title": [opinion(step) if random.random() < 0.7 else None for step in steps],
            "product": [f"item {product}" for product in products],
            "date": pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(count), unit="D"),
            "helpful_votes": random.binomial(totals, [min(len(t) / 160, 1) for t in texts]),
            "total_votes": totals,
        }
    )
