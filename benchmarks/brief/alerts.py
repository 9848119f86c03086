"""Are planted complaints found, and is there silence when products and dates are shuffled?"""

from typing import Any

import numpy as np
import pandas as pd

from benchmarks.brief.steps import read, themed
from reviewkit.findings.changes import alerts

SAMPLE, FEWEST, SHARE, RUNS, SHUFFLES = 6000, 100, 0.15, 10, 100
# Written by a language model, in four wordings each. The catalogue covers most of these faults.
FAULTS = [
    "It exploded in my bag|It burst into flames overnight|It blew up and scorched the table|Flames came out of it",
    "It stinks of fish|There is a rotten fishy odour|It has a foul smell of old fish|The fishy stench is unbearable",
    "There were mouse droppings in the packet|It had been gnawed by rats|Mice had chewed through it|I found rodent droppings inside",
    "A splinter went into my thumb|It left splinters in my hand|Bits splinter off and stab your fingers|I got a nasty splinter from it",
    "The paint flakes off|Its coating is peeling away|The finish peeled within days|Flakes of paint come off everywhere",
    "It was full of sand|Grit poured out of it|There was sand all through it|It came caked in dirt and grit",
    "The fumes made me cough|I could not breathe for the fumes|It set off my asthma|It gives off fumes that made me wheeze",
    "It was covered in grease|There were oily stains all over it|It came smeared with oil|Mine was greasy and slimy",
    "It was delivered to the wrong address|The courier took it to the wrong house|They shipped it to a neighbour by mistake|The driver left it at another address",
    "My card was billed three times|They overcharged my credit card|There were extra charges on my card|I was billed more than the listed price",
]  # fmt: skip


def sample_of(table: pd.DataFrame) -> pd.DataFrame:
    """Where a corpus has no dates, they are dealt at random over two years."""
    table = table.sample(min(SAMPLE, len(table)), random_state=0).reset_index(drop=True)
    if "date" not in table:
        days = np.random.default_rng(0).integers(730, size=len(table))
        table["date"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D")
    return table


def planted(name: str, table: pd.DataFrame) -> list[dict[str, Any]]:
    """Each run plants one complaint in a product, and another in a second from some month on.

    The stars stay as they were. A plant is found if an alert of its kind names its product, and a
    theme that holds half of the planted sentences. `months_to_first` is how long it took for the
    first of them to be written.
    """
    table, rows = sample_of(table), []
    sizes = table["product"].value_counts()
    for run in range(RUNS):
        random, texts, plants = np.random.default_rng(RUNS + run), table["text"].copy(), []
        products = random.choice(sizes.index[sizes >= FEWEST], 2, replace=False)
        for kind, product, shift in zip(("product", "change"), products, (0, 3), strict=True):
            own, month = table[table["product"] == product], None
            if kind == "change":
                month = own["date"].quantile(random.uniform(0.3, 0.6)).to_period("M")
                own = own[own["date"] >= month.start_time]
            chosen = own.sample(round(SHARE * len(own)), random_state=run).index
            wordings = FAULTS[(run + shift) % len(FAULTS)].split("|")
            texts[chosen] += [f"\n{wording}." for wording in random.choice(wordings, len(chosen))]
            plants.append((kind, product, month, wordings, table.loc[chosen, "date"]))
        reviews = read(table.assign(text=texts))
        mentions, has = themed(reviews)
        raised = alerts(reviews, has)
        for kind, product, month, wordings, dates in plants:
            held = mentions["theme"][mentions["clause"].isin(wordings)].value_counts()
            hits = raised[(raised["kind"] == kind) & (raised["product"] == product)]
            hits = hits[hits["theme"].isin(held.index[held >= len(dates) / 2])]
            off = (
                abs((hits["date"].iloc[0].to_period("M") - month).n)
                if month and len(hits)
                else None
            )
            rows.append(
                {"corpus": name, "kind": kind, "run": run, "reviews": sizes[product]}
                | {"planted": len(dates), "in_one_theme": held.max() if len(held) else 0}
                | {"found": int(len(hits) > 0), "months_off": off}
                | {"months_to_first": (dates.min().to_period("M") - month).n if month else None}
            )
    return rows


def shuffled(name: str, table: pd.DataFrame) -> list[dict[str, Any]]:
    """The themes are chosen with shuffled products too, but only once."""
    reviews, rows, has = read(sample_of(table)), [], None
    for run in range(SHUFFLES):
        random = np.random.default_rng(SHUFFLES + run)
        mixed = reviews.assign(**{c: random.permutation(reviews[c]) for c in ("product", "date")})
        has = themed(mixed)[1] if has is None else has
        raised = alerts(mixed, has)
        rows.append(
            {"corpus": name, "run": run, "alerts": len(raised), "blamed": raised["product"].count()}
        )
    return rows
