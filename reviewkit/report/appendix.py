"""python -m reviewkit.report.appendix runs the appendix's notebooks into build/appendix/."""

import os
import sys
import time
from pathlib import Path

import nbformat

from reviewkit import transformer
from reviewkit.data.errors import DataError
from reviewkit.data.writing import write_text
from reviewkit.report.execution import NotebookError, execute
from reviewkit.report.notebooks import appendix
from reviewkit.report.runner import shown
from reviewkit.run import Run
from reviewkit.social import sources


def build(folder: Path, *only: str) -> None:
    """Its networks are trained if the extra `transformer` is installed, and left out if not."""
    for name in sources.registry():  # A failed download is one message, not a failed cell.
        sources.path(name)
    if offered := os.environ.get("REVIEWKIT_DATA"):  # Kernels work in another folder.
        os.environ["REVIEWKIT_DATA"] = str(Path(offered).expanduser().absolute())
    encoder = transformer.DEFAULT_ENCODER if transformer.is_installed() else None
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
