"""Decide which notebooks are stale, and run them: the lessons side by side, then the report."""

import hashlib
import os
import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, as_completed
from contextlib import contextmanager
from dataclasses import replace
from importlib import metadata
from pathlib import Path

import nbformat
from threadpoolctl import threadpool_limits

from reviewkit.data.corpus import Corpus, corpus_of, sampled
from reviewkit.data.datasets import DATA_SETS, DEFAULT
from reviewkit.data.errors import DataError
from reviewkit.data.reading.files import local, name_of
from reviewkit.data.reading.inspection import statement
from reviewkit.data.reading.options import Options
from reviewkit.data.reading.sources import checksum, read_path
from reviewkit.data.table import Reading
from reviewkit.data.writing import write_text
from reviewkit.study.run import BRIEF_FILES, PACKAGE, Run
from reviewkit.tools.report.execution import Meter, execute, kernels_at_once, workers
from reviewkit.tools.report.folder import check_names, own_files, redrafting
from reviewkit.tools.report.notebooks import (
    BRIEF,
    DATA,
    NETWORKS,
    REPORT,
    STACK,
    Notebook,
    notebooks,
)
from reviewkit.tools.report.pages import pages

# The report reads nothing of the last one, so those two can run side by side.
LONGEST_FIRST = (STACK, BRIEF, "05", "02", NETWORKS, "03", "08", "04", DATA)


def build(run: Run, only: str | None = None, options: Options | None = None) -> None:
    """Bring the run up to date: all of it, or one notebook. The report needs all the others."""
    everything, options = notebooks(run.quick), options or Options()
    numbers = [notebook.number for notebook in everything]
    if only not in (None, *numbers):
        raise DataError(
            f"There is no notebook {only} in this run. There are: {', '.join(numbers)}."
        )
    if run.source in DATA_SETS and options != Options():
        raise DataError(
            f"{run.source} is read in one fixed way. Give options only with a file of your own."
        )
    wanted = [notebook for notebook in everything if only in (None, REPORT, notebook.number)]
    wanted.sort(key=lambda notebook: notebook.number == REPORT)
    result, started = shown(run.folder / wanted[-1].page), time.monotonic()
    with local(run.source) as path:
        check_folder(run, wanted, path)
        data = repr([checksum(path), options])
        inputs = shared_inputs(run, data)
        if all(is_fresh(each, run, inputs) for each in wanted) and (only or has_model(run, inputs)):
            print(f"Up to date: {result}")
            return
        if run.encoder:
            from reviewkit.predictor.encoder.network import Network

            Network.pretrained(run.encoder, outputs=1)
        with drafted(run, path, data, options) as draft:
            for notebook in set(notebooks(False)) - set(everything):
                clear(notebook, draft)
            if not all(is_fresh(notebook, draft, inputs) for notebook in wanted):
                draft.stamp(REPORT).unlink(missing_ok=True)  # It is made from the others.
            stale = [notebook for notebook in wanted if not is_fresh(notebook, draft, inputs)]
            produce_all(stale, not only and not has_model(draft, inputs), draft, inputs)
            write_pages(draft, stale)
    print(f"Wrote {result} in {time.monotonic() - started:.0f} s")


def ready_for_demo(run: Run, options: Options) -> Run:
    """A run whose table and model file are up to date. A model that is given needs none.

    A report describes its own model, so beside one that is out of date the demo gets a subfolder.
    """
    given = bool(run.demo_model)
    with local(run.source) as path:
        data = repr([checksum(path), options])
        inputs = shared_inputs(run, data)
        if has_model(run, inputs) or has_model(replace(run, fast=False), inputs):
            return run
        if any(name.endswith(".html") for name in own_files(run.folder, path)):
            return ready_for_demo(replace(run, folder=run.folder / "demo"), options)
        check_folder(run, [], path)
        with drafted(replace(run, fast=run.fast or given), path, data, options) as draft:
            if not given and not has_model(draft, inputs):
                print("Training the model", flush=True)
                make_model(draft, inputs)
    return run


def check_folder(run: Run, wanted: list[Notebook], source: Path) -> None:
    if (run.folder / "notebooks" / "source").exists():  # Reviews must not reach tracked files.
        raise DataError("That folder holds the notebooks' sources. Give --out another one.")
    if source.resolve() == run.folder.resolve():
        raise DataError("That is where the reviews are. Give --out another folder.")
    if own_files(run.folder, source) & set(BRIEF_FILES):
        raise DataError(f"{run.folder} holds a brief. Give --out another folder.")
    paths = [run.model, run.table / "reading.json", run.table / "reviews.parquet"]
    if run.encoder:
        paths.append(run.encoder_model)
    for notebook in wanted:
        paths += [*outputs(notebook, run), *(run.figures / name for name in notebook.figures)]
    check_names(run.folder, (path.relative_to(run.folder).as_posix() for path in paths), source)


@contextmanager
def drafted(run: Run, path: Path, data: str, options: Options) -> Iterator[Run]:
    """The run in a draft folder, with its table, and with nothing made from other reviews."""
    reading = read_path(path, name_of(run.source), sampled(options))
    corpus = corpus_of(reading, run.source)  # A refusal comes before any file.
    print(statement(reading), flush=True)
    run = with_encoder(run, corpus)
    digest, stamp = hashlib.sha256(data.encode()).hexdigest(), run.stamp("table")
    with redrafting(run.folder, stamp.exists() and stamp.read_text() == digest, path) as folder:
        draft = replace(run, folder=folder)
        reading.save(draft.table)
        del reading, corpus
        write_text(draft.stamp("table"), digest)
        yield draft


def with_encoder(run: Run, corpus: Corpus) -> Run:
    """Choose the frozen encoder. If the hub cannot give it, the run becomes a fast one."""
    from reviewkit.predictor.encoder.checkpoints import frozen_network
    from reviewkit.predictor.encoder.hub import default_encoder

    if run.frozen:
        frozen_network(run.frozen)
    if run.fast or run.frozen:
        return run
    chosen = default_encoder(corpus.known["document"].tolist(), replacing=run.model)
    return replace(run, frozen=chosen, fast=not chosen, is_default=True)


def produce_all(stale: list[Notebook], needs_model: bool, run: Run, inputs: bytes) -> None:
    """The longest notebooks start first, and the report as soon as it has all that it reads."""
    run.figures.mkdir(exist_ok=True)
    lessons = sorted((each for each in stale if each.number != REPORT), key=turn)
    alone = [notebook for notebook in lessons if has_encoder(notebook, run)]  # It takes every core.
    characters = int(Reading.load(run.table).reviews["text"].str.len().sum())
    nodes = {each.name: each.read(has_commentary(each, run)) for each in stale}
    meter = Meter(nodes, run)
    with workers(kernels_at_once(characters)) as pool:

        def start(batch: Iterable[Notebook]) -> dict[Notebook, Future[None]]:
            return {
                each: pool.submit(produce, each, nodes[each.name], run, inputs, meter)
                for each in batch
            }

        jobs = start(each for each in lessons if each not in alone)
        if alone:
            finish(jobs, jobs)
            jobs |= start(alone)
        finish(jobs, [each for each in jobs if each.number != DATA])
        jobs |= start(each for each in stale if each.number == REPORT)
        if needs_model and model_maker(run) not in stale:
            make_model(run, inputs)
        finish(jobs, jobs)


def turn(notebook: Notebook) -> int:
    """A notebook of unknown length goes first."""
    return LONGEST_FIRST.index(notebook.number) if notebook.number in LONGEST_FIRST else -1


def finish(jobs: dict[Notebook, Future[None]], awaited: Iterable[Notebook]) -> None:
    """Wait for some of the jobs, and raise as soon as any of them all fails."""
    left, ended = {jobs[notebook] for notebook in awaited}, as_completed(jobs.values())
    while left:
        (job := next(ended)).result()
        left.discard(job)


def write_pages(run: Run, stale: list[Notebook]) -> None:
    """All of them anew, since a page links to just those others that the folder now has."""
    executed = {
        each: nbformat.read(run.folder / each.executed, as_version=4)
        for each in notebooks(run.quick)
        if each in stale or all((run.folder / name).exists() for name in (each.executed, each.page))
    }
    for name, html in pages(executed, run.folder).items():
        write_text(run.folder / name, html)


def model_maker(run: Run) -> Notebook | None:
    """The notebook that fits the frozen encoder. It saves the model, so no text is read twice."""
    number = None if run.fast else REPORT if run.quick else STACK
    return next((each for each in notebooks(run.quick) if each.number == number), None)


def has_model(run: Run, inputs: bytes) -> bool:
    stamp = run.stamp("model")
    return run.model.exists() and stamp.exists() and stamp.read_text() == model_stamp(run, inputs)


def model_stamp(run: Run, inputs: bytes) -> str:
    named = None if run.is_default else run.frozen
    return hashlib.sha256(inputs + repr([run.fast, *version_of(named)]).encode()).hexdigest()


def version_of(encoder: str | None) -> list[object]:
    files = sorted(Path(encoder).glob("*")) if encoder else []
    return [encoder, *((file.name, file.stat().st_mtime) for file in files)]


def make_model(run: Run, inputs: bytes) -> None:
    """It does not learn from the test reviews, so it is the very model that the report scores."""
    from reviewkit.predictor.file import save_model
    from reviewkit.predictor.train import rating_part, tested  # Slow to import.

    corpus = corpus_of(Reading.load(run.table), run.source)
    with threadpool_limits(1):
        save_model(tested(corpus, rating_part(corpus.known, run.frozen)), run.model)
    write_text(run.stamp("model"), model_stamp(run, inputs))


def has_commentary(notebook: Notebook, run: Run) -> bool:
    """Whether it will give the results that its commentary is about."""
    is_usual = run.is_default and not run.fast and not run.encoder
    depends_on_models = notebook.number in (STACK, REPORT, BRIEF)
    return run.source == DEFAULT and not run.quick and (is_usual or not depends_on_models)


def produce(
    notebook: Notebook, node: nbformat.NotebookNode, run: Run, inputs: bytes, meter: Meter
) -> None:
    """Execute a notebook, and write all its files but its page."""
    started, expected = time.monotonic(), fingerprint(notebook, run, inputs)
    clear(notebook, run)
    (run.records / notebook.number).mkdir()
    execute(node, notebook.name, run, meter)
    if notebook.number == REPORT:
        (run.records / REPORT / "results.csv").replace(run.folder / "results.csv")
    write_text(run.folder / notebook.executed, nbformat.writes(node) + "\n")
    if notebook == model_maker(run):
        write_text(run.stamp("model"), model_stamp(run, inputs))
    write_text(run.stamp(notebook.number), expected)
    # In one write, so that two threads' lines do not run together.
    print(f"Finished {notebook.name} in {time.monotonic() - started:.0f} s\n", end="", flush=True)


def is_fresh(notebook: Notebook, run: Run, inputs: bytes) -> bool:
    stamp = run.stamp(notebook.number)
    whole = all(path.exists() for path in [stamp, *outputs(notebook, run)])
    return whole and stamp.read_text() == fingerprint(notebook, run, inputs)


def has_encoder(notebook: Notebook, run: Run) -> bool:
    return bool(run.encoder) and notebook.number in (NETWORKS, REPORT)


def fingerprint(notebook: Notebook, run: Run, inputs: bytes) -> str:
    if notebook.number in (STACK, REPORT, BRIEF):
        inputs += model_stamp(run, inputs).encode()
    if has_encoder(notebook, run):
        inputs += repr([run.minutes, *version_of(run.encoder)]).encode()
    return hashlib.sha256(inputs + b"".join(map(Path.read_bytes, notebook.files))).hexdigest()


def shared_inputs(run: Run, data: object) -> bytes:
    """A digest of what every notebook depends on: the data, the package and the libraries."""
    files = sorted(
        path
        for path in PACKAGE.rglob("*")
        if path.suffix in (".py", ".pyi", ".csv", ".txt", ".json", ".toml", ".j2", ".css")
    )
    libraries = sorted({f"{d.name}=={d.version}" for d in metadata.distributions()})
    names = [notebook.name for notebook in notebooks(run.quick)]
    facts = repr([run.source, data, sys.version, libraries, names]).encode()
    return hashlib.sha256(b"\0".join([facts, *(path.read_bytes() for path in files)])).digest()


def outputs(notebook: Notebook, run: Run) -> list[Path]:
    paths = [run.folder / notebook.executed, run.folder / notebook.page]
    if notebook.number == BRIEF:
        paths += [run.brief / name for name in BRIEF_FILES]
    return [*paths, run.folder / "results.csv"] if notebook.number == REPORT else paths


def clear(notebook: Notebook, run: Run) -> None:
    shutil.rmtree(run.records / notebook.number, ignore_errors=True)
    for path in [*outputs(notebook, run), *run.figures.glob(f"{notebook.number}_*.png")]:
        path.unlink(missing_ok=True)


def shown(path: Path) -> str:
    return os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path)
