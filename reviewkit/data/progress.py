"""Say how far a slow job has come, and how long is left."""

import sys
import time

SECONDS_BETWEEN_LINES = 10


class Progress:
    """Silent until the job has run for a while."""

    def __init__(self, unit: str, advice: str = "") -> None:
        self.unit, self.advice = unit, advice and f" ({advice})"
        self.started = self.shown = time.monotonic()

    def pace(self, done: float) -> float:
        """Seconds for each unit of work so far."""
        return max(time.monotonic() - self.started, 1e-9) / done

    def count(self, done: int, total: int = 0) -> None:
        """For work that goes at a steady pace. Without a `total` there is no time left to give."""
        if total:
            self.show(done, total, (total - done) * self.pace(done))
        else:
            self.say(f"{self.unit} {done:,}")

    def show(self, done: int, total: int, seconds_left: float, now: bool = False) -> None:
        minutes, seconds = divmod(round(seconds_left), 60)
        self.say(
            f"{self.unit} {done:,} of {total:,}: {minutes} min {seconds} s left{self.advice}", now
        )

    def say(self, line: str, now: bool = False) -> None:
        if now or time.monotonic() - self.shown >= SECONDS_BETWEEN_LINES:
            self.shown = time.monotonic()
            tell(line)


def tell(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
