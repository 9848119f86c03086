"""Say how far a long job has come."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def counter() -> Iterator[Callable[[int], None]]:
    """One line on a terminal, or a line every few seconds in a log."""
    started = last = time.monotonic()
    live = sys.stderr.isatty()

    def count(rows: int) -> None:
        nonlocal last
        now = time.monotonic()
        if live or now - last >= 5:
            last, line = now, f"Scored {rows:,} rows in {now - started:.0f} s"
            print(line, end="\r" if live else "\n", file=sys.stderr, flush=True)

    try:
        yield count
    finally:
        print("\033[K" * live, end="", file=sys.stderr)
