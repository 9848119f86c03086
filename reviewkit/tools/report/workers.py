"""Processes that work side by side, and leave nothing behind however the run ends."""

import multiprocessing
import os
import signal
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager, suppress

import psutil

from reviewkit.tools.report.execution import NotebookError, scratch_folder

AT_ONCE = 2  # More would be faster on a larger machine, but each kernel holds the data in memory.


@contextmanager
def workers() -> Iterator[ProcessPoolExecutor]:
    context, others = multiprocessing.get_context("spawn"), multiprocessing.active_children()
    with (
        scratch_folder(room=16) as scratch,
        ProcessPoolExecutor(AT_ONCE, context, follow_parent, (scratch,)) as pool,
    ):
        try:
            yield pool
        except BaseException as error:
            for child in set(multiprocessing.active_children()) - set(others):
                with suppress(psutil.NoSuchProcess):
                    worker = psutil.Process(child.pid)
                    for process in [*worker.children(recursive=True), worker]:
                        process.kill()
            if isinstance(error, BrokenExecutor):
                raise NotebookError(
                    "A worker was killed, which usually means that memory ran out. Give a smaller"
                    " --sample."
                ) from None
            raise


def follow_parent(scratch: str) -> None:
    """Leave Ctrl-C to the runner, and stop when it does. A kernel stops when its worker does."""

    def watch() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    tempfile.tempdir = scratch
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
