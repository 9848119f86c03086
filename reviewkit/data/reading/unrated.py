"""Read a source that may have no ratings, and the names of products that it gives by id."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pandas as pd

from reviewkit.data.errors import DataError
from reviewkit.data.progress import tell
from reviewkit.data.reading.cells import strings
from reviewkit.data.reading.options import Options
from reviewkit.data.reading.rows import SEED
from reviewkit.data.reading.sources import read_path, refusing, unrated_batches
from reviewkit.data.reading.typed import COLUMNS, typed
from reviewkit.data.table import Reading

# The best first. A class of goods, such as "Dresses", is better than a bare number.
NAME_COLUMNS = [
    r"(product|item|listing|app|book|movie|film|hotel|business|model)(name|title)",
    r"product|item|productdescription",
    r"(class|category|producttype|productcategory)(name)?",
]


def read_any(path: Path, name: str, options: Options) -> Reading:
    """As `load_reviews` reads it. Only if no column holds ratings, every row that has a text."""
    if options.rating != "none":
        try:
            return read_path(path, name, options)
        except DataError as error:
            first = next(unrated_batches(path, name, options), None)
            if first is None or "rating" in first[1] or options.labels or options.scale:
                raise
            tell(f"Going on without ratings: {str(error).removeprefix(f'Cannot read {name}: ')}")
    return read_unrated(path, name, replace(options, rating=None))


def read_unrated(path: Path, name: str, options: Options) -> Reading:
    parts, columns, dropped, rows_read = [], dict[str, str](), Counter[str](), 0
    for batch, roles in unrated_batches(path, name, options):
        roles = {role: column for role, column in roles.items() if role != "rating"}
        cells = batch.rows.reindex(columns=[*dict.fromkeys(roles.values())]).reset_index(drop=True)
        found = {role: strings(cells[roles[role]]) for role in roles if role != "text"}
        rows = pd.DataFrame(found | {"text": batch.texts()}).set_axis(batch.rows.index)
        rows_read += len(rows) + sum(batch.dropped.values())
        dropped.update({**batch.dropped, "no text": int(rows["text"].isna().sum())})
        parts.append(rows.dropna(subset="text"))
        columns = roles | columns
    with refusing(name):
        if not sum(map(len, parts)):
            raise DataError("no row has a text. Give --text the column of reviews.")
        table, blanked = typed(pd.concat(parts), columns, options, batch.unit)
    if (most := options.most()) and most < len(table):
        dropped["not in the sample"] = len(table) - most
        table = table.sample(most, random_state=SEED).sort_index().reset_index(drop=True)
    table = table.filter(COLUMNS).dropna(axis=1, how="all")
    facts = dict(+dropped), dict(+blanked), columns, [name]
    return Reading(name, table, rows_read, *facts, parts=[*batch.parts], guessed=batch.guessed)


def product_names(path: Path, name: str, options: Options) -> dict[str, str]:
    """Each product's commonest name, where another column has it. Namesakes keep their ids."""
    pairs, options = Counter[tuple[str, str]](), replace(options, rating=None)
    for batch, roles in unrated_batches(path, name, options):
        plain = {c: re.sub("[^a-z]", "", c.lower()) for c in batch.rows if c not in roles.values()}
        named = [c for pattern in NAME_COLUMNS for c in plain if re.fullmatch(pattern, plain[c])]
        if not named or roles.get("product") not in batch.rows:
            break
        both = pd.concat([strings(batch.rows[c]) for c in (roles["product"], named[0])], axis=1)
        pairs.update(both.dropna().itertuples(index=False, name=None))
    # A name with a space in it is no id, and needs no other.
    names = {id_: label for (id_, label), _ in reversed(pairs.most_common()) if " " not in id_}
    uses = Counter(names.values())
    return {id_: label if uses[label] == 1 else f"{label} ({id_})" for id_, label in names.items()}
