"""The report's figures as one HTML page."""

import json
import re
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined


def _percent(share: float | None, decimals: int = 1) -> str:
    return "–" if share is None else f"{share:.{decimals}%}"


def _around(sentence: str, phrase: str) -> list[str]:
    """What precedes the phrase, the phrase as spelled, and the rest; the whole, if it is spelled too differently."""
    pattern = r"\W+".join(map(re.escape, phrase.split()))
    return re.split(rf"\b({pattern})\b", sentence, maxsplit=1, flags=re.IGNORECASE)


def encode_report(figures: dict[str, Any], title: str, output: Path | None, as_json: bool = False) -> bytes:
    """The page; or the figures as one line of JSON, if asked or if that is the file's kind."""
    if as_json or (output and output.suffix.lower() == ".json"):
        return json.dumps(figures).encode() + b"\n"
    return _render_page(figures, title)


def _render_page(figures: dict[str, Any], title: str) -> bytes:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"percent": _percent, "number": "{:,}".format, "short": "{:.3g}".format, "around": _around}
    style = (files(__package__) / "templates" / "page.css").read_text(encoding="utf-8")
    style_hash = b64encode(sha256(style.encode()).digest()).decode()
    page = environment.get_template("page.html").render(report=figures, title=title, style=style, style_hash=style_hash)
    return page.encode(errors="replace")  # half an emoji
