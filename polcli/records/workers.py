"""Share work among processes, keeping their order."""

import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from threading import Thread
from typing import Any, TypeVar

from polcli.errors import InputError
from polcli.records.jsonl import Lines

Piece = TypeVar("Piece")
Result = TypeVar("Result")
_inherited: list[Callable[[Any], Any]] = []


def ordered_map(work: Callable[[Piece], Result], pieces: Iterable[Piece], jobs: int) -> Iterator[Result]:
    return map(work, pieces) if jobs == 1 else _in_workers(work, pieces, jobs)


def _in_workers(work: Callable[[Piece], Result], pieces: Iterable[Piece], jobs: int) -> Iterator[Result]:
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(jobs, get_context("fork"), _start_worker, (work,))
    pending: deque[Future[Result]] = deque()
    try:
        for piece in pieces:
            pending.append(pool.submit(_work, piece))
            is_last_for_now = isinstance(piece, Lines) and piece.is_last_for_now
            while len(pending) > (0 if is_last_for_now else 2 * jobs):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenExecutor:
        raise InputError("a worker process was killed, perhaps for memory. Try fewer --jobs.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(work: Callable[[Any], Any]) -> None:
    from multiprocessing import parent_process

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
        os._exit(1)

    _inherited.append(work)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports it
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
    Thread(target=end_with_parent, daemon=True).start()


def _work(piece: Any) -> Any:
    return _inherited[0](piece)
