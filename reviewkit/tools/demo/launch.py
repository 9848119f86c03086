"""Open the demo in JupyterLab."""

import os
import sys
from dataclasses import replace
from importlib.util import find_spec

import nbformat

from reviewkit.data.errors import DataError
from reviewkit.data.reading.options import Options
from reviewkit.data.writing import typed_path, write_text
from reviewkit.predictor.general import GENERAL, load_model
from reviewkit.study.run import Run
from reviewkit.tools.report.notebooks import DEMO
from reviewkit.tools.report.runner import ready_for_demo


def launch(run: Run, options: Options, model: str | None = None) -> None:
    """It opens a copy in the run's folder, so that saving it puts no review in a tracked file."""
    if not find_spec("jupyterlab"):
        raise DataError("The demo needs JupyterLab. Run: pip install jupyterlab")
    if model:
        load_model(model, run.fast)  # A refusal belongs in the terminal.
        run = replace(
            run, demo_model=model if model == GENERAL else str(typed_path(model).absolute())
        )
    ready_for_demo(run, options)
    folder = run.folder / "demo"
    write_text(folder / f"{DEMO.name}.ipynb", nbformat.writes(DEMO.read()))
    print("In JupyterLab, choose Run > Run All Cells. Ctrl-C here stops it.", flush=True)
    command = [sys.executable, "-m", "jupyterlab", f"{DEMO.name}.ipynb", "--ip=127.0.0.1"]
    command += ["--ServerApp.allow_remote_access=False"]
    command += ["--allow-root"] * (os.geteuid() == 0)
    os.chdir(folder)
    os.execve(
        sys.executable, command, os.environ | run.environment() | {"JUPYTER_PREFER_ENV_PATH": "1"}
    )
