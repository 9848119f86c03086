"""The extra `transformer`. Call `require` before importing a module that needs PyTorch."""

import shlex
import sys
from importlib.util import find_spec

from reviewkit.data.errors import DataError

DEFAULT_ENCODER = "intfloat/e5-small-v2"
DEFAULT_MINUTES, MOST_MINUTES = 15.0, 10_000


def is_installed() -> bool:
    return all(map(find_spec, ["torch", "transformers"]))


def require(purpose: str) -> None:
    if not is_installed():
        from importlib.metadata import requires

        # By their own names, which works however reviewkit itself was installed.
        needs = (line.split(";") for line in requires("reviewkit") or [] if ";" in line)
        packages = [package.strip() for package, marker in needs if "transformer" in marker]
        command = shlex.join([sys.executable, "-m", "pip", "install", *packages])
        raise DataError(f"{purpose} needs the extra `transformer`. To install it, run: {command}")


def check_minutes(minutes: float) -> None:
    """Refuse at once what would fail later."""
    if not 0 <= minutes <= MOST_MINUTES:
        raise DataError(f"Give a time budget from 0 to {MOST_MINUTES:,} minutes.")
    if minutes:
        require("Fine-tuning an encoder")
