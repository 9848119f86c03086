"""Say how far a slow job has come, and how long is left of all of it."""

import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

SECONDS_BETWEEN_LINES = 10  # Often enough to show life, and seldom enough for a log.
LINE = re.compile(r"(\d+)% done, about .* left")


@dataclass
class Job:
    """Silent until it has run for a while. `done` runs from 0 to 1, and never goes back."""

    name: str = ""
    done: float = 0
    started: float = field(default_factory=time.monotonic)
    last_line: float = 0

    def reach(self, done: float) -> None:
        self.done, seconds = max(self.done, done), time.monotonic() - self.started
        if 0 < self.done < 1:
            self.say(f"{self.done:.0%} done, about {duration(seconds * (1 / self.done - 1))} left")

    def say(self, line: str) -> None:
        if (now := time.monotonic()) - max(self.started, self.last_line) >= SECONDS_BETWEEN_LINES:
            self.last_line = now
            tell(f"{self.name}: {line}" if self.name else line)


@dataclass
class Stage:
    """The part of a job from `start` on, of this `size`. Its own stages have `used` a share."""

    job: Job
    start: float
    size: float
    used: float = 0

    def reach(self, share: float) -> None:
        self.job.reach(self.start + self.size * min(share, 1))


CURRENT: ContextVar[Stage | None] = ContextVar("stage", default=None)


@contextmanager
def stage(share: float = 0) -> Iterator[Stage]:
    """The next `share` of the stage that it runs in; by default, all that is left of that.

    A share is a rough measure of the time that it takes. Outside any stage, it is a job of its own.
    """
    if (outer := CURRENT.get()) is None:
        inner = Stage(Job(), 0, 1)
    else:
        share = min(share or 1, 1 - outer.used)
        inner = Stage(outer.job, outer.start + outer.size * outer.used, outer.size * share)
        outer.used += share
    token = CURRENT.set(inner)
    try:
        yield inner
    finally:
        CURRENT.reset(token)
    inner.reach(1)


@contextmanager
def aside(name: str) -> Iterator[None]:
    """A job of its own, which happens once. The job round it does not count that time."""
    outer, job = CURRENT.get(), Job(name)
    token = CURRENT.set(Stage(job, 0, 1))
    try:
        yield
    finally:
        CURRENT.reset(token)
        if outer:
            outer.job.started += time.monotonic() - job.started


def duration(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    return f"{minutes} min {seconds} s" if minutes else f"{seconds} s"


def tell(line: str) -> None:
    print(f"{line}\n", end="", file=sys.stderr, flush=True)  # In one write, for threads.
