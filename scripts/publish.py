"""Copy results over the tracked ones.

This is the only code that writes to tracked files. It reads the default run, and public corpora
that it knows by checksum, so that nobody publishes their own reviews by accident.
"""

import sys
from pathlib import Path

from reviewkit.data.downloads import sha256
from reviewkit.report.runner import build
from reviewkit.run import Run

ROOT = Path(__file__).resolve().parents[1]
PATTERNS = {"figures": "0[1-9]_*.png", "notebooks": "0[1-9]_*.ipynb"}
METACRITIC_SHA256 = "13651db1bc296335c07ae3b0b4d5d8b6d4e2179e732c036576d7c45c25acc929"


def publish_default(folder: str) -> None:
    run = ROOT / "build" / "clothing"
    if not (run / "report.html").exists():
        sys.exit("The default run is not finished. Run make first.")
    mirror(run / folder, ROOT / folder, PATTERNS[folder])


def publish_corpora(folder: str) -> None:
    """Run notebook 05 on Metacritic, and keep its figures of a tree that learns film names."""
    path = Path(folder, "metacritic.parquet")
    if not path.is_file() or sha256(path) != METACRITIC_SHA256:
        sys.exit(f"{path} is missing, or is not the corpus that data/README.md describes.")
    run = Run.of(str(path))
    build(run, only="05")
    mirror(run.figures, ROOT / "figures" / "metacritic", "05_product_*.png")


def mirror(source: Path, target: Path, pattern: str) -> None:
    """Make the target's matching files equal the source's, and leave alone those that are."""
    target.mkdir(exist_ok=True)
    for old in target.glob(pattern):
        if not (source / old.name).exists():
            old.unlink()
    for new in source.glob(pattern):
        copy = target / new.name
        if not copy.exists() or copy.read_bytes() != new.read_bytes():
            copy.write_bytes(new.read_bytes())


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["corpora", folder]:
            publish_corpora(folder)
        case folders:
            for folder in folders:
                publish_default(folder)
