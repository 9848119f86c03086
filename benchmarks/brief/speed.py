"""The whole command's time and memory, with the encoder and the general model already at hand."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import pandas as pd


def timed(name: str, table: pd.DataFrame) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        table.to_parquet(path := Path(folder, "reviews.parquet"))
        command = [sys.executable, "-m", "reviewkit", "brief", str(path), "--out", f"{folder}/out"]
        started = time.monotonic()
        _, status, used = os.wait4(subprocess.Popen(command).pid, 0)
        if status:
            raise subprocess.CalledProcessError(status, command)
        seconds = time.monotonic() - started
    peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    cost = {"seconds": seconds, "cpu_seconds": used.ru_utime + used.ru_stime, "gb": peak / 1e9}
    return {"corpus": name, "reviews": len(table)} | cost
