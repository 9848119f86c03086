"""Where a run keeps its files, and how a notebook finds the run that it belongs to."""

import hashlib
import os
import re
from dataclasses import dataclass
from pathlib import Path

from reviewkit.data.datasets import DATA_SETS, DEFAULT

PACKAGE = Path(__file__).resolve().parent
# Holds the notebooks' sources and the recorded results: the checkout, or the wheel's copy of them.
HOME = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent


@dataclass(frozen=True)
class Run:
    """One source of reviews, and the folder for everything made from it."""

    source: str
    folder: Path

    @classmethod
    def of(cls, source: str, folder: Path | None = None) -> "Run":
        """By default `build/<name>`, with a hash of a file's path so that namesakes stay apart."""
        name = source
        if source not in DATA_SETS:
            path = Path(source).expanduser().absolute()
            stem = re.sub(r"[^\w.]+", "-", path.stem)[:60]
            place = hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:8]
            source, name = str(path), f"{stem}-{place}"
        return cls(source, (folder or Path("build", name)).absolute())

    @classmethod
    def current(cls) -> "Run":
        """The run that started this kernel; in Jupyter, the checkout's default run."""
        if "REVIEWKIT_RUN_FOLDER" in os.environ:
            return cls(os.environ["REVIEWKIT_RUN_SOURCE"], Path(os.environ["REVIEWKIT_RUN_FOLDER"]))
        root = PACKAGE.parent if (PACKAGE.parent / "notebooks/source").is_dir() else Path.cwd()
        return cls(DEFAULT, root / "build" / DEFAULT)

    def environment(self) -> dict[str, str]:
        """What a kernel needs to find this run, from a working folder of its own."""
        variables = {"REVIEWKIT_RUN_SOURCE": self.source, "REVIEWKIT_RUN_FOLDER": str(self.folder)}
        if offered := os.environ.get("REVIEWKIT_DATA"):
            variables["REVIEWKIT_DATA"] = str(Path(offered).expanduser().absolute())
        return variables

    @property
    def figures(self) -> Path:
        return self.folder / "figures"

    @property
    def records(self) -> Path:
        """A folder for each notebook, named by its number."""
        return self.folder / "records"

    def stamp(self, number: str) -> Path:
        """Exists only while the notebook's files are those of a finished run."""
        return self.records / number / "finished"
