"""The errors that users can mend. Each message is one line: where, cause, remedy."""

import signal

# Windows has no SIGHUP.
STOP_SIGNALS = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]


class PolcliError(Exception):
    """Base of every error that polcli raises on purpose."""


class InputError(PolcliError):
    """The data is at fault."""


class UsageError(PolcliError):
    """The call is at fault."""


class UpstreamError(InputError):
    """An earlier command in the pipe failed; the message is its own."""


class PolcliWarning(UserWarning):
    """The work goes on, but someone should know. A command prints it even under --quiet."""
