"""Share work among processes, keeping their order."""

import mmap
import os
import pickle
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import cycle
from threading import Thread
from typing import Any

from polcli.errors import STOP_SIGNALS, InputError
from polcli.records.jsonl import Lines

_TRAY_BYTES = 8 << 20
_inherited: list[Any] = []  # filled only in a worker


class _Tray:
    """Memory that a piece goes out in, and its result comes back in. A pipe takes five times as long."""

    def __init__(self) -> None:
        self._memory = mmap.mmap(-1, _TRAY_BYTES)

    def put(self, item: object) -> bytes | None:
        """The item comes back as bytes if it does not fit."""
        self._memory.seek(0)
        try:
            pickle.dump(item, self._memory)
        except ValueError:
            return pickle.dumps(item)
        return None

    def take(self, overflow: bytes | None) -> Any:
        return pickle.loads(overflow or self._memory)


def ordered_map[Piece, Result](work: Callable[[Piece], Result], pieces: Iterable[Piece], jobs: int) -> Iterator[Result]:
    """Where processes can't fork, as on Windows, this one does all the work."""
    return _in_workers(work, pieces, jobs) if jobs > 1 and hasattr(os, "fork") else map(work, pieces)


def _in_workers[Piece, Result](work: Callable[[Piece], Result], pieces: Iterable[Piece], jobs: int) -> Iterator[Result]:
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
    from multiprocessing import get_context

    trays = [_Tray() for _ in range(2 * jobs + 1)]
    pool = ProcessPoolExecutor(jobs, get_context("fork"), _start_worker, (work, trays))
    pending: deque[tuple[_Tray, Future[bytes | None]]] = deque()

    def finished(most_pending: int) -> Iterator[Result]:
        while len(pending) > most_pending:
            tray, future = pending.popleft()
            yield tray.take(future.result())

    try:
        for piece, (number, tray) in zip(pieces, cycle(enumerate(trays))):
            pending.append((tray, pool.submit(_work, number, tray.put(piece))))
            yield from finished(0 if isinstance(piece, Lines) and piece.is_last_for_now else len(trays) - 1)
        yield from finished(0)
    except BrokenExecutor:
        raise InputError("a worker process was killed, perhaps for memory. Try fewer --jobs.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(work: Callable[[Any], Any], trays: list[_Tray]) -> None:
    from multiprocessing import parent_process

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
        os._exit(1)

    _inherited[:] = work, trays
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN if number == signal.SIGINT else signal.SIG_DFL)  # the parent reports it
    Thread(target=end_with_parent, daemon=True).start()


def _work(number: int, overflow: bytes | None) -> bytes | None:
    work, trays = _inherited
    return trays[number].put(work(trays[number].take(overflow)))
