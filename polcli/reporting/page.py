"""The report's figures as one HTML page."""

import json
import re
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from itertools import pairwise
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from polcli.settings import Reporting

# Also those that reverse the direction of what follows.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def _percent(share: float | None, decimals: int = 1) -> str:
    return "–" if share is None else f"{share:.{decimals}%}"


def _points(share: float) -> str:
    return "–" if share < 0.0005 else f"{100 * share:.1f}"


def _marked(quote: dict[str, Any]) -> list[str]:
    """Its text in pieces, of which every second is marked."""
    bounds = [0, *(edge for mark in quote["marks"] for edge in mark), len(quote["text"])]
    return [quote["text"][start:end] for start, end in pairwise(bounds)]


def _ceiling(share: float) -> float:
    """A round top for an axis, whose half is round too."""
    return next((step for step in (0.02, 0.04, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8) if share <= step), 1.0)


def encode_report(figures: dict[str, Any], settings: Reporting, output: Path | None, as_json: bool = False) -> bytes:
    """The page; or the figures as one line of JSON, if asked or if that is the file's kind."""
    if as_json or (output and output.suffix.lower() == ".json"):
        return json.dumps(figures).encode() + b"\n"
    return _render_page(figures, settings)


def _render_page(figures: dict[str, Any], settings: Reporting) -> bytes:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"percent": _percent, "number": "{:,}".format, "short": "{:.3g}".format}
    environment.filters |= {"points": _points, "marked": _marked, "ceiling": _ceiling}
    style = (files(__package__) / "templates" / "page.css").read_text(encoding="utf-8")
    style_hash = b64encode(sha256(style.encode()).digest()).decode()
    page = environment.get_template("page.html").render(
        report=figures, title=settings.title, top=settings.top, style=style, style_hash=style_hash
    )
    return _CONTROL.sub(" ", page).encode(errors="replace")  # half an emoji
