"""Say how far a slow job has come, and how long is left."""

import sys
import time

SECONDS_BETWEEN_LINES = 15


class Progress:
    """Silent until the job has run for a while."""

    def __init__(self, unit: str) -> None:
        self.unit = unit
        self.started = self.shown = time.monotonic()

    def pace(self, done: float) -> float:
        """Seconds for each unit of work so far."""
        return max(time.monotonic() - self.started, 1e-9) / done

    def show(self, done: int, total: int, seconds_left: float, now: bool = False) -> None:
        if now or time.monotonic() - self.shown >= SECONDS_BETWEEN_LINES:
            self.shown, (minutes, seconds) = time.monotonic(), divmod(round(seconds_left), 60)
            tell(f"{self.unit} {done:,} of {total:,}: {minutes} min {seconds} s left")


def tell(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
