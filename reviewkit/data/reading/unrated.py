"""Read a source that may have no ratings, and the names of products that it gives by id."""

from collections import Counter
from dataclasses import replace
from itertools import islice
from pathlib import Path

import pandas as pd

from reviewkit.data.errors import DataError
from reviewkit.data.progress import tell
from reviewkit.data.reading.cells import strings
from reviewkit.data.reading.columns import NoRatingsError, find_columns
from reviewkit.data.reading.options import Options
from reviewkit.data.reading.products import name_column
from reviewkit.data.reading.rows import SEED
from reviewkit.data.reading.sources import read_path, refusing, unrated_batches, unrated_columns
from reviewkit.data.reading.typed import COLUMNS, origins, typed
from reviewkit.data.table import Reading


def read_any(path: Path, name: str, options: Options) -> Reading:
    """As `load_reviews` reads it. Only if no column holds ratings, every row that has a text."""
    if options.rating != "none":
        try:
            return read_path(path, name, options)
        except DataError as error:
            if options.labels or options.scale or may_have_ratings(path, name, options):
                cure = (
                    ", or --rating none to go without ratings." if "--rating" in str(error) else "."
                )
                raise DataError(str(error).removesuffix(".") + cure) from None
            tell(f"Going on without ratings: {str(error).removeprefix(f'Cannot read {name}: ')}")
    return read_unrated(path, name, replace(options, rating="none"))


def may_have_ratings(path: Path, name: str, options: Options) -> bool:
    """False only if there are texts, and no column beside them is named or filled like a rating."""
    for batch, _ in islice(unrated_batches(path, name, options), 1):
        try:
            find_columns(batch.rows, replace(options, text=batch.parts))
        except DataError as error:
            return not isinstance(error, NoRatingsError)
    return True


def read_unrated(path: Path, name: str, options: Options) -> Reading:
    parts, columns, dropped, rows_read = [], dict[str, str](), Counter[str](), 0
    sources = set[str]()
    for batch, chosen in unrated_columns(path, name, options):
        roles = chosen.roles
        cells = batch.rows.reindex(columns=[*dict.fromkeys(roles.values())]).reset_index(drop=True)
        found = {role: strings(cells[roles[role]]) for role in roles if role != "text"}
        rows = pd.DataFrame(found | {"text": batch.texts()})
        rows = rows.join(batch.origins(chosen.review_id)).set_axis(batch.rows.index)
        sources.add(batch.source)
        rows_read += len(rows) + sum(batch.dropped.values())
        dropped.update({**batch.dropped, "no text": int(rows["text"].isna().sum())})
        parts.append(rows.dropna(subset="text"))
        columns = roles | columns
    with refusing(name):
        if not sum(map(len, parts)):
            raise DataError("no row has a text. Give --text the column of reviews.")
        table, blanked = typed(pd.concat(parts), columns, options, batch.unit)
    places = origins(pd.concat(parts), len(sources))
    if (most := options.most()) and most < len(table):
        dropped["not in the sample"] = len(table) - most
        table = table.sample(most, random_state=SEED).sort_index()
        places = places.loc[table.index].reset_index(drop=True)
        table = table.reset_index(drop=True)
    table = table.filter(COLUMNS).dropna(axis=1, how="all")
    facts = dict(+dropped), dict(+blanked), columns, [name]
    return Reading(
        name,
        table,
        places,
        rows_read,
        *facts,
        parts=chosen.parts,
        unread=chosen.unread,
        guessed=batch.guessed,
        possible_products=chosen.possible_products,
    )


def product_names(path: Path, name: str, options: Options) -> dict[str, str]:
    """Each product's commonest name, where another column has it. Namesakes keep their ids."""
    pairs, named = Counter[tuple[str, str]](), None
    for batch, roles in unrated_batches(path, name, options):
        if roles.get("product") not in batch.rows:
            break
        rows = batch.rows.reset_index(drop=True)
        ids = strings(rows[roles["product"]])
        if named not in rows:
            named = name_column(
                rows.drop(columns=[*roles.values(), *batch.parts], errors="ignore"), ids
            )
        if named is None:
            break
        both = pd.concat([ids, strings(rows[named])], axis=1)
        pairs.update(both.dropna().itertuples(index=False, name=None))
    # A name with a space in it is no id, and needs no other.
    names = {id_: label for (id_, label), _ in reversed(pairs.most_common()) if " " not in id_}
    uses = Counter(names.values())
    return {
        id_: label if uses[label] == 1 else f"{label}, id {id_}" for id_, label in names.items()
    }
