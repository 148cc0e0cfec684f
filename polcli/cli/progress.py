"""A progress bar on a terminal, once work has gone on for a while. A log gets nothing."""

import os
import stat
import time
from pathlib import Path
from typing import Any

from polcli.records.jsonl import Lines

_PATIENCE_SECONDS = 0.5


def _is_pipe(descriptor: int) -> bool:
    return stat.S_ISFIFO(os.fstat(descriptor).st_mode)


class Progress:
    def __init__(self, name: str, files: list[Path], quiet: bool) -> None:
        self._name = name
        has_sizes = all(file.is_file() and file.suffix.lower() == ".jsonl" for file in files)
        self._total = sum(file.stat().st_size for file in files) if has_sizes else None
        # In a pipe, only the last command draws; several would write over each other.
        self._is_wanted = not quiet and os.isatty(2) and not _is_pipe(1)
        self._start = time.monotonic()
        self._bytes = self._lines = 0
        self._bar: Any = None

    def advance(self, lines: Lines) -> None:
        if self._is_wanted:
            self._bytes += len(lines.data)
            self._lines += lines.data.count(b"\n")
            self._show(f"{self._lines:,} records", self._total)

    def working(self) -> None:
        """The input is read, and there is no telling how long the rest takes."""
        if self._is_wanted:
            self._show(f"{self._lines:,} records read, working", None)

    def make_way(self) -> None:
        if self._is_wanted and os.isatty(1):
            self.stop()

    def _show(self, text: str, total: int | None) -> None:
        if self._bar is None:
            if time.monotonic() - self._start < _PATIENCE_SECONDS:
                return
            from rich.console import Console
            from rich.progress import Progress as Bar

            self._bar = Bar(console=Console(stderr=True), transient=True, redirect_stdout=False)
            self._bar.add_task(self._name)
            self._bar.start()
        task = self._bar.tasks[0]
        task.total = total
        self._bar.update(task.id, description=f"{self._name}: {text}", completed=self._bytes)

    def stop(self) -> None:
        self._is_wanted = False
        if self._bar is not None:
            self._bar.stop()
            self._bar = None
