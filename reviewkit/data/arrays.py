"""NumPy's arrays, as the whole package names and cuts them."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]


def in_parts(rows: Any, size: int) -> list[Any]:
    return [rows[start : start + size] for start in range(0, len(rows), size)]
