"""Apply the rule for outputs to a command's arguments, before it starts."""

import inspect
import os
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from itertools import combinations
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from polcli.errors import OutputIsInputError, UsageError
from polcli.settings import Kind, as_several

_Force = Annotated[bool, Option("--force", help="Replace a file that polcli did not write; but never an input.")]
_PATHS_AS_STRINGS = ("files", "ratio")


def guarded(function: Callable[..., None]) -> Callable[..., None]:
    """It gains --force. An option that is annotated with a Kind is an output, and any other path is an input."""
    signature = inspect.signature(function)
    marks = {name: getattr(each.annotation, "__metadata__", ()) for name, each in signature.parameters.items()}
    kinds = {name: mark for name, own in marks.items() for mark in own if isinstance(mark, Kind)}

    @wraps(function)
    def checked(**arguments: Any) -> None:
        force = arguments["force"] if "force" in marks else arguments.pop("force")
        _check(arguments, {name: kind for name, kind in kinds.items() if arguments[name]}, force)
        function(**arguments)

    force = inspect.Parameter("force", inspect.Parameter.KEYWORD_ONLY, default=False, annotation=_Force)
    parameters = [*(each for each in signature.parameters.values() if each.name != "force"), force]
    checked.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    checked.__annotations__ = function.__annotations__ | {"force": _Force}
    return checked


def _check(arguments: dict[str, Any], kinds: dict[str, Kind], force: bool) -> None:
    from polcli.records.outputs import check_not_input, check_output

    inputs = [
        Path(str(value))
        for name, values in (arguments | {"files": arguments.get("files") or "-"}).items()
        for value in as_several(values)
        if name not in kinds and (isinstance(value, Path) or name in _PATHS_AS_STRINGS)
    ]
    outputs = {f"--{name.replace('_', '-')}": arguments[name].resolve() for name in kinds}
    for (first, path), (second, other) in combinations(outputs.items(), 2):
        if path == other and (path.is_file() or not path.exists()):
            raise UsageError(f"{first} and {second} are both {path}. Name two files.")
    try:
        with suppress(OSError):
            check_not_input("standard output", os.fstat(1), inputs)
            for flag, path in outputs.items():
                if flag != "--output" and path.is_file() and os.path.samestat(os.fstat(1), path.stat()):
                    raise UsageError(f"{flag} is also standard output. Name two files.")
    except UsageError as error:
        raise OutputIsInputError(str(error)) from None
    for name, kind in kinds.items():
        check_output(arguments[name], kind, inputs, force)
