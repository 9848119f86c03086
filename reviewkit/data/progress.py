"""Say how far a slow job has come, and how long is left."""

import sys
import time
from collections.abc import Callable

SECONDS_BETWEEN_LINES = 5


class Progress:
    """Silent until the job has run for a while."""

    def __init__(self, unit: str) -> None:
        self.unit = unit
        self.started = self.shown = time.monotonic()

    def pace(self, done: float) -> float:
        """Seconds for each unit of work so far."""
        return max(time.monotonic() - self.started, 1e-9) / done

    def show(self, done: int, total: int, seconds_left: float, now: bool = False) -> None:
        minutes, seconds = divmod(round(seconds_left), 60)
        self.say(f"{self.unit} {done:,} of {total:,}: {minutes} min {seconds} s left", now)

    def say(self, line: str, now: bool = False) -> None:
        if now or time.monotonic() - self.shown >= SECONDS_BETWEEN_LINES:
            self.shown = time.monotonic()
            tell(line)


def tell(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def row_counter() -> Callable[[int], None]:
    """For a job whose size is not known."""
    progress = Progress("Scored")
    return lambda rows: progress.say(f"Scored {rows:,} rows")
