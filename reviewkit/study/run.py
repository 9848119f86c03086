"""Where a run keeps its files, and how a notebook finds the run that it belongs to."""

import hashlib
import json
import os
import re
from dataclasses import dataclass
from pathlib import Path

from reviewkit.data.datasets import DATA_SETS, DEFAULT
from reviewkit.data.reading.files import is_url, name_of
from reviewkit.data.writing import typed_path
from reviewkit.predictor.encoder.extra import DEFAULT_MINUTES

PACKAGE = Path(__file__).resolve().parents[1]
# Holds the notebooks' sources and the recorded results: the checkout, or the wheel's copy of them.
HOME = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent
BRIEF_TABLES = ("themes", "mentions", "alerts", "products", "show_first", "mismatches")
BRIEF_FILES = ("brief.html", "themes.txt", *(f"{table}.csv" for table in BRIEF_TABLES))


@dataclass(frozen=True)
class Run:
    """One source of reviews, and the folder for everything made from it."""

    source: str
    folder: Path
    quick: bool = False
    has_table: bool = False  # Whether the runner has read the source into `table`.
    fast: bool = False  # The stacked model alone, with no encoder.
    frozen: str | None = None  # The frozen encoder. Unless it is given, the runner chooses it.
    is_default: bool = False  # Whether the runner chose it.
    encoder: str | None = None  # One to fine-tune as well.
    minutes: float = DEFAULT_MINUTES
    demo_model: str | None = None  # A model file to show in place of the run's own.

    @classmethod
    def of(cls, source: str, folder: Path | None = None, quick: bool = False) -> "Run":
        """By default `build/<name>`, with a hash of the path or URL, so namesakes stay apart."""
        name = source
        if source not in DATA_SETS:
            place = source
            if source and not is_url(source):
                path = typed_path(source).absolute()
                source, place = str(path), str(path.resolve())
            stem = re.sub(r"[^\w.]+", "-", Path(name_of(source)).stem)[:60]
            name = f"{stem}-{hashlib.sha256(os.fsencode(place)).hexdigest()[:8]}"
        folder = folder or Path("build", f"{name}-quick" if quick else name)
        return cls(source, folder.absolute(), quick)

    @classmethod
    def current(cls) -> "Run":
        """The run that started this kernel; in Jupyter, the checkout's default run."""
        if "REVIEWKIT_RUN" in os.environ:
            given = json.loads(os.environ["REVIEWKIT_RUN"])
            return cls(**given | {"folder": Path(given["folder"]), "has_table": True})
        root = PACKAGE.parent if (PACKAGE.parent / "notebooks/source").is_dir() else Path.cwd()
        return cls(DEFAULT, root / "build" / DEFAULT)

    def environment(self) -> dict[str, str]:
        """What a kernel needs to find this run, from a working folder of its own."""
        return {"REVIEWKIT_RUN": json.dumps(vars(self), default=str)}

    @property
    def model(self) -> Path:
        return self.folder / "model.reviewkit"

    @property
    def encoder_model(self) -> Path:
        return self.folder / "encoder.reviewkit"

    @property
    def brief(self) -> Path:
        return self.folder / "brief"

    @property
    def table(self) -> Path:
        return self.records / "table"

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
