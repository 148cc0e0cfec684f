"""Label reviews positive or negative with no labelled data. The functions are in polcli.api."""

from typing import TYPE_CHECKING, Any

from polcli.errors import InputError, PolcliError, UsageError

if TYPE_CHECKING:
    from polcli.api import (
        Labelled,
        Model,
        evaluate,
        label,
        load_model,
        predict,
        rank,
        save_model,
        score,
        select,
        tag,
        train,
    )

__version__ = "0.1.0"
__all__ = [
    "InputError",
    "Labelled",
    "Model",
    "PolcliError",
    "UsageError",
    "evaluate",
    "label",
    "load_model",
    "predict",
    "rank",
    "save_model",
    "score",
    "select",
    "tag",
    "train",
]


def __getattr__(name: str) -> Any:
    """Import NumPy and the rest on first use, so that a command's --help doesn't."""
    if name not in __all__:
        raise AttributeError(f"module 'polcli' has no attribute {name!r}")
    from polcli import api

    return getattr(api, name)
