"""Label reviews positive or negative with no labelled data. docs/python.md describes these names."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from polcli.errors import InputError, PolcliError, PolcliWarning, UsageError

if TYPE_CHECKING:
    from polcli.api.answers import audit, disagreements, evaluate, explain, graph, report
    from polcli.api.labeller import Labeller
    from polcli.api.learning import Labelled, label, train
    from polcli.api.models import load_model, predict, save_model
    from polcli.api.nightly import nightly
    from polcli.api.opinions import aspects
    from polcli.api.scoring import ppr, rank, score, select, split, tag, teach
    from polcli.api.shards import LabelledShards, label_shards, predict_shards
    from polcli.api.tables import Imported, export, import_reviews
    from polcli.learn.model import Model
    from polcli.settings import Switches

__version__ = "0.2.0"
__all__ = [
    "Imported",
    "InputError",
    "Labelled",
    "LabelledShards",
    "Labeller",
    "Model",
    "PolcliError",
    "PolcliWarning",
    "Switches",
    "UsageError",
    "aspects",
    "audit",
    "disagreements",
    "evaluate",
    "explain",
    "export",
    "graph",
    "import_reviews",
    "label",
    "label_shards",
    "load_model",
    "nightly",
    "ppr",
    "predict",
    "predict_shards",
    "rank",
    "report",
    "save_model",
    "score",
    "select",
    "split",
    "tag",
    "teach",
    "train",
]
_HOMES = {
    "api.answers": ["audit", "disagreements", "evaluate", "explain", "graph", "report"],
    "api.labeller": ["Labeller"],
    "api.learning": ["Labelled", "label", "train"],
    "api.models": ["load_model", "predict", "save_model"],
    "api.nightly": ["nightly"],
    "api.opinions": ["aspects"],
    "api.scoring": ["ppr", "rank", "score", "select", "split", "tag", "teach"],
    "api.shards": ["LabelledShards", "label_shards", "predict_shards"],
    "api.tables": ["Imported", "export", "import_reviews"],
    "learn.model": ["Model"],
    "settings": ["Switches"],
}


def __getattr__(name: str) -> Any:
    """Import NumPy and the rest on first use, so that `import polcli` and a command's --help don't."""
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"polcli.{module}"), name)
    raise AttributeError(f"module 'polcli' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
