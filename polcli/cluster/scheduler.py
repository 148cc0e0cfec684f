"""Run tasks through a Dask scheduler, which retries those of a worker that dies; and say plainly what went wrong."""

import logging
import pkgutil
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any

from distributed import Client, KilledWorker

from polcli import __version__
from polcli.cluster.shards import shown_url
from polcli.cluster.tasks import attempt
from polcli.errors import InputError, PolcliError

_PATIENCE_SECONDS = 15


class Scheduler:
    def __init__(self, address: str) -> None:
        self._address = address
        for name in ("distributed", "distributed.client", "tornado", "tornado.application", "asyncio"):
            logging.getLogger(name).setLevel(logging.CRITICAL)
        try:
            with warnings.catch_warnings(action="ignore"):  # of other versions of other packages
                self._client: Any = Client(address, timeout=_PATIENCE_SECONDS, set_as_default=False)
        except Exception:
            raise InputError(f"no Dask scheduler answers at {address}. Start one with `dask scheduler`.") from None
        try:
            with self._watching():
                self._check_versions()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        with suppress(Exception):
            self._client.close(timeout=2)

    @contextmanager
    def _watching(self) -> Iterator[None]:
        try:
            yield
        except PolcliError:
            raise
        except ImportError as error:
            raise InputError(f"a worker lacks {error.name or error}. Install the same packages on each.") from None
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, OSError | CancelledError):
                raise
            raise InputError(f"lost the scheduler at {self._address}. Start it again, and run this again.") from None

    def _wait_for_a_worker(self) -> None:
        for _ in range(10 * _PATIENCE_SECONDS):
            if self._client.nthreads():
                return
            time.sleep(0.1)
        raise InputError(
            f"the scheduler has had no worker for {_PATIENCE_SECONDS} seconds. Start one with `dask worker`."
        )

    def _check_versions(self) -> None:
        """By a function of the standard library, which runs where polcli is missing."""
        question = pkgutil.resolve_name, "polcli:__version__"
        try:
            self._client.run_on_scheduler(*question)
        except ImportError:
            raise InputError(f"the scheduler at {self._address} has no polcli. Install it there too.") from None
        self._wait_for_a_worker()
        for worker, version in self._client.run(*question, on_error="return").items():
            if version != __version__:
                found = f"polcli {version}" if isinstance(version, str) else "no polcli"
                raise InputError(f"the worker at {worker} has {found}. Install {__version__} there, as here.")

    def send(self, data: bytes) -> Any:
        """Once, as a task and not scattered data, so that the scheduler can restore it if its holders die."""
        with self._watching(), warnings.catch_warnings(action="ignore"):  # of a large graph
            return self._client.submit(bytes, data, pure=False)

    def run(self, task: Callable[..., Any], calls: Sequence[tuple[Any, ...]]) -> Iterator[Any]:
        """Each call starts with its shard."""
        with self._watching():
            futures = [self._client.submit(attempt, __version__, task, *arguments, pure=False) for arguments in calls]
            for future, (shard, *_) in zip(futures, calls, strict=True):
                yield self._result(future, shown_url(shard.source))

    def _result(self, future: Any, source: str) -> Any:
        while True:
            try:
                return future.result(timeout=1)
            except TimeoutError:
                self._wait_for_a_worker()
            except KilledWorker:
                raise InputError(f"{source}: every worker that took it died. Give them more memory.") from None
