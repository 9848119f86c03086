"""Made-up ratings with known changes: are they found, and is no product blamed for a drift?"""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from reviewkit.data.arrays import Array
from reviewkit.findings.briefing import with_scaled_ratings
from reviewkit.findings.changes import alerts

RUNS, START, DAYS, STARS = 200, pd.Timestamp("2023-01-01"), 730, np.arange(1, 6)
# The share of each rating. The first is the default data's; the second is that of amazon-phones.
SHAPES = {"mostly happy": [3.6, 6.8, 12.5, 21.7, 55.4], "divided": [24.6, 7.3, 8.5, 14.4, 45.2]}
Fall = Callable[[Array], Array]  # How far the mean has fallen, as time runs from 0 to 1.
# The first product's reviews and fall, the others' fall, and the changes that should be found.
CASES: dict[str, tuple[int, Fall, Fall, int]] = {
    "one fall": (400, lambda t: 0.5 * (t >= 1 / 2), np.zeros_like, 1),
    "a fall and a recovery": (600, lambda t: 0.5 * (abs(t - 1 / 2) < 1 / 6), np.zeros_like, 2),
    "two falls": (600, lambda t: 0.5 * np.floor(3 * t), np.zeros_like, 2),
    "a shared drift": (400, lambda t: 0.8 * t, lambda t: 0.8 * t, 0),
    "no change": (400, np.zeros_like, np.zeros_like, 0),
}


def simulations() -> pd.DataFrame:
    rows = []
    for shape, shares in SHAPES.items():
        for case, (size, fall, others_fall, wanted) in CASES.items():
            for products in (1, 12) if wanted else (12,):
                runs = []
                for random in map(np.random.default_rng, range(RUNS)):
                    tables = [made_up(shares, size, fall, random)]
                    tables += [
                        made_up(shares, 400, others_fall, random) for _ in range(products - 1)
                    ]
                    runs.append(judged(tables, wanted))
                about = {"corpus": shape, "case": case, "products": products, "runs": RUNS}
                rows.append(about | pd.DataFrame(runs).mean().to_dict())
    return pd.DataFrame(rows)


def made_up(shares: list[float], size: int, fall: Fall, random: Any) -> pd.DataFrame:
    """The shares are tilted towards the low ratings until the mean has fallen that far."""
    times, tilts = (np.arange(size) + 0.5) / size, np.linspace(-1, 0, 200)
    tilted = shares * np.exp(np.outer(tilts, STARS))
    means = tilted @ STARS / tilted.sum(axis=1)
    chances = shares * np.exp(np.outer(np.interp(means[-1] - fall(times), means, tilts), STARS))
    below = chances.cumsum(axis=1) / chances.sum(axis=1, keepdims=True)
    ratings = 1 + (random.random((size, 1)) > below).sum(axis=1)
    return pd.DataFrame({"rating": ratings, "date": START + pd.to_timedelta(times * DAYS, "D")})


def judged(tables: list[pd.DataFrame], wanted: int) -> dict[str, bool]:
    """With changes, whether each is an alert of that product. Without, whether none is blamed."""
    reviews = pd.concat([t.assign(product=f"P{n}", text="") for n, t in enumerate(tables)])
    reviews = with_scaled_ratings(reviews.reset_index(drop=True), (1, 5))
    found = alerts(reviews, reviews[[]])
    own = found[found["product"] == "P0"] if len(tables) > 1 else found
    steps, of_the_file = (own["kind"] == "change").sum(), found[found["product"].isna()]
    return {
        "right": steps >= wanted if wanted else found["product"].isna().all(),
        "any_alert": len(own if wanted else found) > 0,
        "one_drift": of_the_file["kind"].tolist() == ["drift"],
    }
