"""python -m scripts.appendix runs the appendix into build/appendix/."""

import os
import sys
import time
from pathlib import Path

import nbformat

from reviewkit.data.errors import DataError
from reviewkit.data.writing import write_text
from reviewkit.findings.brands import sources
from reviewkit.predictor.encoder import extra
from reviewkit.study.run import Run
from reviewkit.tools.report.execution import NotebookError, execute
from reviewkit.tools.report.notebooks import appendix
from reviewkit.tools.report.runner import shown


def build(folder: Path, *only: str) -> None:
    """The T5 of A2 is trained if the extra `transformer` is installed, and left out if not."""
    for name in sources.registry():  # A failed download is one message, not a failed cell.
        sources.path(name)
    if offered := os.environ.get("REVIEWKIT_DATA"):  # Kernels work in another folder.
        os.environ["REVIEWKIT_DATA"] = str(Path(offered).expanduser().absolute())
    encoder = extra.DEFAULT_ENCODER if extra.is_installed() else None
    run = Run("appendix", folder.absolute(), encoder=encoder, minutes=60)
    for notebook in (each for each in appendix() if not only or each.number in only):
        started, path = time.monotonic(), run.folder / f"{notebook.name}.ipynb"
        execute(node := notebook.read(commentary=bool(encoder)), notebook.name, run)
        write_text(path, nbformat.writes(node) + "\n")
        print(f"Wrote {shown(path)} in {time.monotonic() - started:.0f} s", flush=True)


if __name__ == "__main__":
    try:
        build(Path("build", "appendix"), *sys.argv[1:])
    except (DataError, NotebookError) as error:
        print(error, file=sys.stderr)
        sys.exit(2 if isinstance(error, DataError) else 1)
