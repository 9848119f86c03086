"""The extra `transformer`. Call `require` before importing a module that needs PyTorch."""

import sys
from importlib.util import find_spec
from shlex import quote

from reviewkit.data.errors import DataError

DEFAULT_ENCODER = "intfloat/e5-small-v2"
DEFAULT_MINUTES, MOST_MINUTES = 15.0, 10_000


def is_installed() -> bool:
    return all(map(find_spec, ["torch", "transformers"]))


def require(purpose: str) -> None:
    if not is_installed():
        raise DataError(
            f"{purpose} needs the extra `transformer`. In reviewkit's folder, run:\n"
            f'{quote(sys.executable)} -m pip install -e ".[transformer]"'
        )


def check_minutes(minutes: float) -> None:
    """Refuse at once what would fail later."""
    if not 0 <= minutes <= MOST_MINUTES:
        raise DataError(f"Give a time budget from 0 to {MOST_MINUTES:,} minutes.")
    if minutes:
        require("Fine-tuning an encoder")
