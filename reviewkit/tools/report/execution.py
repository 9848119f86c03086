"""Execute notebooks, each in a kernel of its own, side by side, and leave no kernel behind.

A cell tagged `if:target` stays only if `target` is true in the notebook when the cell's turn comes,
and one tagged `unless:target` only if it is false. Any expression without a comma will do. Several
tags must all hold, and are tried in order.

`section-if:target`, on a cell that opens with a heading, decides for that heading's whole section.
`data:amazon-books` marks a comment on that data set's results, which other runs leave out.
"""

import os
import re
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Thread
from typing import Any

import joblib
import pooch
import psutil
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbconvert.preprocessors import ExecutePreprocessor
from nbformat import NotebookNode

from reviewkit.data.progress import LINE, Job, tell
from reviewkit.study.run import Run

KINDS = {
    "if": "bool({})",
    "unless": "not ({})",
    "section-if": "bool({})",
    "data": "study.run.source == {!r}",
}
HEADING = re.compile(r"^(#+) ", re.MULTILINE)


CELL_SECONDS = 1800  # Far more than any cell needs on the largest sample.
# A cell that is tagged `slow` runs an encoder, and takes as long as so many others.
SLOW_CELL = 250
# One thread a kernel: notebooks run side by side, and sums then add up in the same order anywhere.
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


# A generous guess at a kernel's peak: its libraries and models, and the tokens of the reviews.
KERNEL_BYTES, BYTES_A_CHARACTER = 800_000_000, 40
# Where a container states its limit, which the system's own figure for free memory ignores.
LIMIT_FILES = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


class Conditional(ExecutePreprocessor):
    def preprocess(self, nb: NotebookNode, resources: Any = None, km: Any = None) -> Any:
        self.left_out: set[int] = set()
        finished = super().preprocess(nb, resources, km)
        nb.cells = [cell for index, cell in enumerate(nb.cells) if index not in self.left_out]
        return finished

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> Any:
        if index not in self.left_out and not all(map(self.holds, conditions(cell))):
            self.left_out.update(governed(self.nb.cells, index))
        if index in self.left_out:
            return cell, resources
        return super().preprocess_cell(cell, resources, index)

    def holds(self, condition: str) -> bool:
        assert self.kc
        asked = self.kc.execute("", silent=True, user_expressions={"answer": condition})
        reply: Any = self.wait_for_reply(asked)
        answer = reply["content"]["user_expressions"]["answer"]
        if answer["status"] != "ok":
            raise CellExecutionError("", answer["ename"], f"{answer['evalue']}, in {condition}")
        return answer["data"]["text/plain"] == "True"


def conditions(cell: NotebookNode) -> list[str]:
    """As Python expressions."""
    tags = (tag.partition(":") for tag in cell.metadata.get("tags", []))
    return [KINDS[kind].format(expression) for kind, _, expression in tags if kind in KINDS]


def governed(cells: list[NotebookNode], index: int) -> range:
    """The cells that go if this one does. A section ends at the next heading that is as high."""
    if not any(tag.startswith("section-if:") for tag in cells[index].metadata.get("tags", [])):
        return range(index, index + 1)
    if not (heading := HEADING.match(cells[index].source)):
        raise ValueError(f"A section must open with a heading:\n{cells[index].source}")
    for end, cell in enumerate(cells[index + 1 :], start=index + 1):
        levels = map(len, HEADING.findall(cell.source))
        if cell.cell_type == "markdown" and any(level <= len(heading[1]) for level in levels):
            return range(index, end)
    return range(index, len(cells))


class NotebookError(RuntimeError):
    """A notebook did not finish. The message names it and the cell."""


class ThisInterpreter(KernelSpecManager):
    """With no kernel folders to search, "python3" is this interpreter, whatever the user has."""

    def _kernel_dirs_default(self) -> list[str]:
        return []


class Executor(Conditional):
    on_progress: Callable[[float], None]

    def output(self, outs: Any, msg: Any, display_id: Any, cell_index: int) -> Any:
        """Progress and warnings go to the terminal at once. They may name paths on this computer,
        and pages get sent to other people.
        """
        if msg["msg_type"] == "stream" and msg["content"]["name"] == "stderr":
            for line in msg["content"]["text"].splitlines():
                if done := LINE.fullmatch(line):  # It is about one cell, and not the whole run.
                    self.on_progress(int(done[1]) / 100)
                else:
                    tell(line)
            return None
        return super().output(outs, msg, display_id, cell_index)


class Meter:
    """How much of a run's work is done, over all its notebooks. It counts cells."""

    def __init__(self, nodes: dict[str, NotebookNode], run: Run) -> None:
        slow = 1 if run.fast else SLOW_CELL
        self.sizes = {
            name: [slow if "slow" in cell.metadata.get("tags", []) else 1 for cell in node.cells]
            for name, node in nodes.items()
        }
        self.done, self.job = dict.fromkeys(nodes, 0.0), Job()

    def reach(self, name: str, cell: int, share: float = 0) -> None:
        sizes = self.sizes[name]
        self.done[name] = sum(sizes[:cell]) + share * sum(sizes[cell : cell + 1])
        self.job.reach(sum(self.done.values()) / sum(map(sum, self.sizes.values())))


def execute(node: NotebookNode, name: str, run: Run, meter: Meter | None = None) -> None:
    """Fill in the notebook's outputs."""
    reached, meter = 0, meter or Meter({name: node}, run)

    def on_cell_start(cell: NotebookNode, cell_index: int) -> None:
        nonlocal reached
        reached = cell_index
        meter.reach(name, cell_index)

    # An encoder is fitted twice, and then reads the held-out reviews.
    seconds = (
        round(2 * (CELL_SECONDS + 60 * run.minutes))
        if run.encoder
        else CELL_SECONDS * (4 if run.frozen else 1)
    )
    executor = Executor(timeout=seconds, record_timing=False, on_cell_start=on_cell_start)
    executor.on_progress = lambda share: meter.reach(name, reached, share)
    with scratch_folder(room=4) as scratch:
        manager = KernelManager(kernel_spec_manager=ThisInterpreter())
        # With the default, blocking client, neither a time-out nor a dead kernel is ever noticed.
        manager.client_class = "jupyter_client.asynchronous.AsyncKernelClient"
        manager.connection_file = str(Path(scratch, "kernel.json"))
        # Sockets in a private folder: no open port, and no race for one.
        manager.transport, manager.ip = "ipc", str(Path(scratch, "k"))
        environment = os.environ | ONE_THREAD | kernel_environment(run, scratch)
        manager.start_kernel(cwd=scratch, env=environment)
        try:
            executor.preprocess(node, km=manager)
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            cell = node.cells[reached].source
            raise NotebookError(
                f"{name} failed in cell {reached + 1}:\n\n{cell}\n\n{cause(error, seconds)}"
            ) from None
        finally:
            if executor.kc is not None:
                executor.kc.stop_channels()
            manager.shutdown_kernel(now=True)


def kernel_environment(run: Run, scratch: str) -> dict[str, str]:
    """It finds the run, and keeps out the user's IPython profile and its start-up scripts."""
    fonts = str(pooch.os_cache("reviewkit") / "matplotlib")
    return run.environment() | {"IPYTHONDIR": scratch, "TMPDIR": scratch, "MPLCONFIGDIR": fonts}


def scratch_folder(room: int) -> tempfile.TemporaryDirectory[str]:
    """A private folder with `room` bytes to spare: a socket's whole path must fit in 100."""
    is_short = len(os.fsencode(tempfile.gettempdir())) + room < 88
    return tempfile.TemporaryDirectory(dir=None if is_short else "/tmp", ignore_cleanup_errors=True)


def cause(error: Exception, seconds: int) -> str:
    if isinstance(error, CellExecutionError):
        return f"{error.ename}: {error.evalue}"
    if isinstance(error, CellTimeoutError):
        return f"The cell ran past its limit of {seconds} seconds."
    return "The kernel died, which usually means that memory ran out."


def kernels_at_once(characters: int) -> int:
    """One for each core, or as many as fit in memory with so many characters of reviews."""
    fitting = free_memory() // (KERNEL_BYTES + BYTES_A_CHARACTER * characters)
    return max(1, min(joblib.cpu_count(), fitting))


def free_memory() -> int:
    amounts = [psutil.virtual_memory().available]
    for name in LIMIT_FILES:
        with suppress(OSError, ValueError):  # No container, or one whose limit is "max".
            amounts.append(int(Path(name).read_text()) - psutil.Process().memory_info().rss)
    return min(amounts)


@contextmanager
def workers(count: int) -> Iterator[ThreadPoolExecutor]:
    """Threads, since each only waits for its kernel. A failure or Ctrl-C stops all the kernels."""
    runner = psutil.Process()
    others = set(runner.children(recursive=True))
    with ThreadPoolExecutor(count) as pool:
        try:
            yield pool
        except BaseException:
            pool.shutdown(wait=False, cancel_futures=True)
            (ending := Thread(target=pool.shutdown)).start()
            while ending.is_alive():  # A worker may be just about to start its kernel.
                for process in set(runner.children(recursive=True)) - others:
                    with suppress(psutil.NoSuchProcess):
                        process.kill()
                ending.join(0.1)
            raise
