"""Give a command's arguments their types with msgspec. typer would import pydantic for it: a quarter of a small job."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, get_type_hints

import typer


def convert_quickly(command: Any, function: Callable[..., None]) -> None:
    kinds = get_type_hints(function)
    for parameter in command.get_params(typer.Context(command, **command.context_settings)):
        if parameter.param_type_name == "argument":
            parameter.display_type_rich = lambda ctx: None  # or --help would show "<list[Path]>"
        parameter.process_value = partial(_converted, kinds.get(parameter.name), parameter.process_value)


def _converted(kind: Any, typers_way: Callable[[typer.Context, Any], Any], context: typer.Context, value: Any) -> Any:
    if kind is None:  # --help, which acts as it is processed
        return typers_way(context, value) if value else None
    import msgspec

    try:
        return msgspec.convert(value, kind, strict=False, dec_hook=lambda path_type, name: Path(name))
    except msgspec.ValidationError, UnicodeError:
        return typers_way(context, value)  # which says what is wrong
