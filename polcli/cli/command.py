"""Turn a function into a command. This is the one place where errors become messages and exit codes."""

import gc
import json
import os
import re
import signal
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from types import FrameType
from typing import Any, NoReturn

import typer

from polcli import __version__
from polcli.cli.arguments import convert_quickly
from polcli.cli.guard import guarded
from polcli.errors import STOP_SIGNALS, InputError, OutputIsInputError, PolcliWarning, UpstreamError, UsageError

BAD_DATA = 1
BAD_CALL = 2
_PIPE_BYTES = 1 << 20
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Users' text with nothing that a terminal would act on."""
    return _CONTROL.sub(lambda match: repr(match[0])[1:-1], text)


class _Stopped(BaseException):
    def __init__(self, number: int) -> None:
        self.number = number


def _stop(number: int, frame: FrameType | None) -> NoReturn:
    raise _Stopped(number)


def _set_up_process() -> None:
    for number in STOP_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _stop)
    # Nothing here gains from threads of linear algebra, and starting them takes longer than a small job.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Records and lexicon entries come by the thousand, and hold no cycles.
    gc.set_threshold(200_000)
    # Freeing one large block teaches glibc to reuse the arrays of each batch, instead of asking the kernel anew.
    bytes(30 << 20)
    # Linux gives a pipe 64 KB, so the commands at its ends would take turns thirty times for each block.
    with suppress(ImportError, AttributeError, OSError):
        import fcntl

        fcntl.fcntl(1, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)


class Output:
    """Standard output, unbuffered, so that each block reaches the next command at once."""

    in_line = False

    @classmethod
    def write(cls, data: bytes) -> None:
        view = memoryview(data)
        while view:
            cls.in_line = True
            view = view[os.write(1, view) :]
        cls.in_line = False


class Command:
    def __init__(self, name: str, function: Callable[..., None], writes_records: bool) -> None:
        self.name = name
        self._function, self.writes_records = guarded(function), writes_records
        self.app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
        self.app.command(name, context_settings={"help_option_names": ["-h", "--help"]})(self._function)

    def __call__(self) -> None:
        _set_up_process()
        warnings.formatwarning = lambda message, *place, **line: printable(f"{self.name}: {message}") + "\n"
        warnings.simplefilter("ignore", FutureWarning, append=True)  # a library's plans are no news for cron
        warnings.simplefilter("always", PolcliWarning)  # whatever PYTHONWARNINGS says
        if sys.argv[1:] == ["--version"]:
            typer.echo(f"{self.name} {__version__}")
            return
        try:
            command = typer.main.get_command(self.app)
            convert_quickly(command, self._function)
            command(prog_name=self.name, standalone_mode=False)
        except UpstreamError as error:
            self._fail("stopped, since an earlier command failed", BAD_DATA, str(error))
        except (InputError, UsageError) as error:
            self.writes_records &= not isinstance(error, OutputIsInputError)
            self._fail(str(error), BAD_CALL if isinstance(error, UsageError) else BAD_DATA)
        except typer.TyperException as error:
            self._fail(f"{_usage_message(error)} See {self.name} --help.", BAD_CALL)
        except OSError as error:
            self._fail(f"{error.filename or 'cannot read or write'}: {error.strerror or error}.", BAD_DATA)
        except MemoryError:
            self._fail("out of memory. Split the input.", BAD_DATA)
        except _Stopped as stop:
            self._fail(f"stopped by {signal.Signals(stop.number).name}", 128 + stop.number)
        except Exception as error:
            self._tell_next_command(f"{self.name}: {error!r}")
            raise
        if "onnx" not in sys.modules:  # which would list its frozen objects as leaks
            gc.freeze()  # or Python would search every object for cycles on its way out

    def _fail(self, message: str, status: int, cause: str | None = None) -> NoReturn:
        line = f"{self.name}: {message}"
        with suppress(OSError):
            typer.echo(printable(f"{line}: {cause}" if cause else line), err=True)
        self._tell_next_command(cause or line)
        sys.exit(status)

    def _tell_next_command(self, message: str) -> None:
        """Or it would take a failure for the end of its input."""
        if self.writes_records and not os.isatty(1):
            for number in STOP_SIGNALS:
                signal.signal(number, signal.SIG_DFL)
            with suppress(OSError):
                Output.write(b"\n" * Output.in_line + json.dumps({"pol_error": message}).encode() + b"\n")


def _usage_message(error: Any) -> str:
    return " ".join(str(error.format_message()).split())


def as_command(name: str, writes_records: bool = True) -> Callable[[Callable[..., None]], Command]:
    return lambda function: Command(name, function, writes_records)
