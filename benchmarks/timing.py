"""Time whole processes."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

SCRIPT = f"{sys.executable} -m benchmarks.scripts"
INPUTS = f"{sys.executable} -m benchmarks.inputs"
PIPE = "pol-tag {} | pol-score --weight | pol-select --per-class 500 | pol-train"
_REPEATED_BELOW_SECONDS = 8


class Cost(NamedTuple):
    seconds: float
    megabytes: int  # the peak of the largest process

    def __str__(self) -> str:
        return f"{self.seconds:.{2 if self.seconds < 10 else 1}f} s, {self.megabytes} MB"


def run(command: str, cores: int = 1) -> Cost:
    """A pipe's processes share the cores."""
    allowed = sorted(os.sched_getaffinity(0))[-cores:]
    start = time.perf_counter()
    process = subprocess.Popen(
        ["bash", "-o", "pipefail", "-c", command],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: os.sched_setaffinity(0, allowed),
    )
    errors = process.stderr.read() if process.stderr else b""
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed: {errors.decode()}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss >> 10)


def best(command: str, cores: int = 1) -> Cost:
    """Of three runs, if it is short."""
    first = run(command, cores)
    return first if first.seconds > _REPEATED_BELOW_SECONDS else min(first, run(command, cores), run(command, cores))


@contextmanager
def scratch() -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        yield Path(folder)
