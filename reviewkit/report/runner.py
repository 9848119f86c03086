"""Decide which notebooks are stale, and run them: the lessons side by side, then the report."""

import hashlib
import multiprocessing
import os
import shutil
import signal
import sys
import threading
import time
from functools import partial
from importlib import metadata
from pathlib import Path

import nbformat
from threadpoolctl import threadpool_limits

from reviewkit.data.corpus import corpus_of, sampled
from reviewkit.data.datasets import DATA_SETS, DEFAULT
from reviewkit.data.errors import DataError
from reviewkit.data.files import local, name_of
from reviewkit.data.options import Options
from reviewkit.data.sources import checksum, read_path
from reviewkit.data.table import Reading
from reviewkit.report.execution import execute
from reviewkit.report.notebooks import NETWORKS, REPORT, Notebook, notebooks
from reviewkit.report.pages import page
from reviewkit.run import PACKAGE, Run

AT_ONCE = 2  # More would be faster on a larger machine, but each kernel holds the data in memory.


def build(run: Run, only: str | None = None, options: Options | None = None) -> None:
    """Bring the run up to date: all of it, or one notebook. The report needs all the others."""
    everything, options = notebooks(run.quick), options or Options()
    numbers = [notebook.number for notebook in everything]
    if only not in (None, *numbers):
        raise DataError(
            f"There is no notebook {only} in this run. There are: {', '.join(numbers)}."
        )
    if (run.folder / "notebooks" / "source").exists():  # Reviews must not reach tracked files.
        raise DataError("That folder holds the notebooks' sources. Give --out another one.")
    if Path(run.source).is_dir() and Path(run.source).resolve() == run.folder.resolve():
        raise DataError("That folder holds the reviews. Give --out another one.")
    if run.source in DATA_SETS and options != Options():
        raise DataError(
            f"{run.source} is read in one fixed way. Give options only with a file of your own."
        )
    wanted = [notebook for notebook in everything if only in (None, REPORT, notebook.number)]
    result = shown(run.folder / wanted[-1].page)
    with local(run.source) as path:
        inputs = shared_inputs(run, [checksum(path), options])
        stale = [notebook for notebook in wanted if not is_fresh(notebook, run, inputs)]
        needs_model = only is None and not has_model(run, inputs)
        if not stale and not needs_model:
            print(f"Up to date: {result}")
            return
        reading = read_path(path, name_of(run.source), sampled(options))

    # Any refusal comes before a file is touched.
    count = len(corpus_of(reading, run.source).reviews)
    if run.encoder:
        from reviewkit.transformer.network import Network

        Network.pretrained(run.encoder, outputs=1)
    print(f"{reading.name}: {count:,} reviews, of {reading.rows_read:,} rows", flush=True)
    started, report = time.monotonic(), everything[-1]
    for notebook in {*stale, report}:  # The report is made from the others, so it goes with them.
        clear(notebook, run)
    save_table(reading, run, inputs)
    del reading
    lessons = [notebook for notebook in stale if notebook != report]
    alone = [notebook for notebook in lessons if has_encoder(notebook, run)]  # It takes every core.
    together = [notebook for notebook in lessons if notebook not in alone]
    # Leaving the block stops the workers, and a kernel stops when its worker does.
    context = multiprocessing.get_context("spawn")
    with context.Pool(AT_ONCE, follow_parent) as pool:
        task = partial(produce, run=run, inputs=inputs)
        for batch in together, alone, [report] * (report in wanted):
            if needs_model and report in batch:  # Beside the report, while a core is free.
                model = pool.apply_async(make_model, (run, inputs))
            for line in pool.imap_unordered(task, batch):
                print(line, flush=True)
        if needs_model:
            print(model.get(), flush=True)
    print(f"Wrote {result} in {time.monotonic() - started:.0f} s")


def ready_for_demo(run: Run, options: Options) -> None:
    """Bring the run's table and its model file up to date."""
    with local(run.source) as path:
        inputs = shared_inputs(run, [checksum(path), options])
        if has_model(run, inputs):
            return
        reading = read_path(path, name_of(run.source), sampled(options))
    corpus_of(reading, run.source)
    save_table(reading, run, inputs)
    print("Training the model", flush=True)
    print(make_model(run, inputs), flush=True)


def save_table(reading: Reading, run: Run, inputs: bytes) -> None:
    if not has_model(run, inputs):  # A model of other reviews must not pass for theirs.
        run.model.unlink(missing_ok=True)
    reading.save(run.table)


def has_model(run: Run, inputs: bytes) -> bool:
    stamp = run.stamp("model")
    return run.model.exists() and stamp.exists() and stamp.read_text() == inputs.hex()


def make_model(run: Run, inputs: bytes) -> str:
    from reviewkit.commands.train import train  # Slow to import, and not needed to be up to date.
    from reviewkit.scoring.file import save_model

    with threadpool_limits(1):
        save_model(train(corpus_of(Reading.load(run.table), run.source)), run.model)
    write(run.stamp("model"), inputs.hex())
    return f"Saved {shown(run.model)}"


def follow_parent() -> None:
    """Leave Ctrl-C to the runner, and stop when it does, even if it is killed."""

    def watch() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def produce(notebook: Notebook, run: Run, inputs: bytes) -> str:
    """Execute a notebook and write its files. The stamp comes last, so it vouches for the rest."""
    started, expected = time.monotonic(), fingerprint(notebook, run, inputs)
    changed = run.quick or (bool(run.encoder) and notebook.number == REPORT)
    node = notebook.read(commentary=run.source == DEFAULT and not changed)
    try:
        execute(node, notebook.name, run)
        html = page(node, notebook, notebooks(run.quick))
    except BaseException:
        clear(notebook, run)
        raise
    executed, web_page = outputs(notebook, run)[:2]
    if notebook.number == REPORT:
        (run.records / REPORT / "results.csv").replace(run.folder / "results.csv")
    write(executed, nbformat.writes(node) + "\n")
    write(web_page, html)
    write(run.stamp(notebook.number), expected)
    return f"Finished {notebook.name} in {time.monotonic() - started:.0f} s"


def is_fresh(notebook: Notebook, run: Run, inputs: bytes) -> bool:
    stamp = run.stamp(notebook.number)
    whole = all(path.exists() for path in [stamp, *outputs(notebook, run)])
    return whole and stamp.read_text() == fingerprint(notebook, run, inputs)


def has_encoder(notebook: Notebook, run: Run) -> bool:
    return bool(run.encoder) and notebook.number in (NETWORKS, REPORT)


def fingerprint(notebook: Notebook, run: Run, inputs: bytes) -> str:
    if run.encoder and has_encoder(notebook, run):
        weights = [(f.name, f.stat().st_mtime) for f in sorted(Path(run.encoder).glob("*"))]
        inputs += repr([run.encoder, run.minutes, weights]).encode()
    return hashlib.sha256(inputs + b"".join(map(Path.read_bytes, notebook.files))).hexdigest()


def shared_inputs(run: Run, data: object) -> bytes:
    """A digest of what every notebook depends on: the data, the package and the libraries."""
    files = sorted(
        path
        for path in PACKAGE.rglob("*")
        if path.suffix in (".py", ".txt", ".json", ".toml", ".j2", ".css")
    )
    libraries = sorted({f"{d.name}=={d.version}" for d in metadata.distributions()})
    names = [notebook.name for notebook in notebooks(run.quick)]
    facts = repr([run.source, data, sys.version, libraries, names]).encode()
    return hashlib.sha256(b"\0".join([facts, *(path.read_bytes() for path in files)])).digest()


def outputs(notebook: Notebook, run: Run) -> list[Path]:
    paths = [run.folder / "notebooks" / f"{notebook.name}.ipynb", run.folder / notebook.page]
    return [*paths, run.folder / "results.csv"] if notebook.number == REPORT else paths


def clear(notebook: Notebook, run: Run) -> None:
    shutil.rmtree(run.records / notebook.number, ignore_errors=True)
    for path in [*outputs(notebook, run), *run.figures.glob(f"{notebook.number}_*.png")]:
        path.unlink(missing_ok=True)


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial_file = path.with_name(f".{path.name}.partial")
    partial_file.write_text(text, encoding="utf-8")
    partial_file.replace(path)


def shown(path: Path) -> str:
    return os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path)
