"""Bring the API's options into the form that a command line gives."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from polcli.errors import UsageError


def plain(value: Any) -> Any:
    """A member of an enum, or a string of NumPy's, as a true `str`. Compiled code takes no other."""
    if type(value) in (list, tuple):
        return type(value)(map(plain, value))
    return str.__str__(value) if isinstance(value, str) else value


def plain_options[**Arguments, Result](function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """For a function of the API. It also refuses anything else for an option that takes only a string."""
    kinds = function.__annotations__

    @wraps(function)
    def checked(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        for name, value in kwargs.items():
            if kinds.get(name) in (str, str | None) and not isinstance(value, kinds[name]):
                raise UsageError(f"--{name.replace('_', '-')} {value!r}: give a string.")
            kwargs[name] = plain(value)
        return function(*args, **kwargs)

    return checked
