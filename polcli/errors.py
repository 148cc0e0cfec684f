"""The errors that users can mend. Each message is one line: where, cause, remedy."""

import signal
import warnings

# Windows has no SIGHUP.
STOP_SIGNALS = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]


class PolcliError(Exception):
    """Base of every error that polcli raises on purpose."""


class InputError(PolcliError):
    """The data is at fault."""


class UsageError(PolcliError):
    """The call is at fault."""


class OutputIsInputError(UsageError):
    """Standard output leads to a file that must not be touched, not even to say so."""


class UpstreamError(InputError):
    """An earlier command in the pipe failed; the message is its own."""


class PolcliWarning(UserWarning):
    """The work goes on, but someone should know. A command prints it even under --quiet."""


def warn(message: str) -> None:
    warnings.warn(message, PolcliWarning, stacklevel=3)
