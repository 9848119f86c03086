"""Copy the default run's figures or notebooks over the tracked ones.

This is the only code that writes to tracked files, and it reads no run but the default one.
"""

import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PATTERNS = {"figures": "0[1-9]_*.png", "notebooks": "0[1-9]_*.ipynb"}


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
    run = ROOT / "build" / "clothing"
    if not (run / "report.html").exists():
        sys.exit("The default run is not finished. Run make first.")
    for folder in sys.argv[1:]:
        mirror(run / folder, ROOT / folder, PATTERNS[folder])
