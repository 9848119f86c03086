"""Run each job in a new process on one thread, so that none inherits another's memory or caches."""

import multiprocessing
import os
import resource
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any


def apart(job: Callable[..., Any], calls: Sequence[tuple[Any, ...]], at_once: int = 1) -> list[Any]:
    """The result of each call. Leave `at_once` at 1 for whatever is timed."""
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    os.environ |= {"LOKY_MAX_CPU_COUNT": "1", "TOKENIZERS_PARALLELISM": "false"}  # The encoder.
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(at_once, context, max_tasks_per_child=1) as pool:
        return [future.result() for future in [pool.submit(job, *call) for call in calls]]


def peak_megabytes() -> float:
    """The most memory that this process has held."""
    if sys.platform == "linux":  # There, getrusage also counts the parent's peak before the spawn.
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
