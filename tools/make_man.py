"""Write each command's man page from its help. Usage: python -m tools.make_man FOLDER"""

import inspect
import re
import subprocess
import sys
import tomllib
from importlib import import_module
from pathlib import Path
from typing import Any

from typer.main import get_command

from polcli import __version__

ROOT = Path(__file__).parents[1]
EXIT_STATUS = "0 on success, 1 for bad data, 2 for a bad call."


def escaped(text: str) -> str:
    """As one line that roff takes literally."""
    return "\\&" + " ".join(text.split()).replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq")


def page(name: str, usage: str, help_text: str, options: list[tuple[str, str]]) -> str:
    summary, *paragraphs = help_text.strip().split("\n\n")
    examples = [text.removeprefix("Example: ") for text in paragraphs if text.startswith("Example: ")]
    first_sentence = summary.split(". ")[0].rstrip(".")
    sections = {
        "NAME": [f"{name} \\- {escaped(first_sentence[0].lower() + first_sentence[1:])[2:]}"],
        "SYNOPSIS": [f".B {name}", escaped(usage)],
        "DESCRIPTION": [f".PP\n{escaped(text)}" for text in [summary, *paragraphs] if not text.startswith("Example: ")],
        "OPTIONS": [
            f".TP\n.B {escaped(re.sub(' <(list|str).*', '', flags))}\n{escaped(meaning)}" for flags, meaning in options
        ],
        "EXAMPLE": [f".EX\n{escaped(example)}\n.EE" for example in examples],
        "EXIT STATUS": [EXIT_STATUS],
        "SEE ALSO": [".BR polcli (7)"],
    }
    lines = [f'.TH {name.upper()} 1 "" "polcli {__version__}" "polcli"', ".nh", ".ad l"]
    for title, body in sections.items():
        lines += [f".SH {title}", *body] if body else []
    return "\n".join(lines) + "\n"


def command_page(name: str, module: str) -> str:
    command: Any = get_command(import_module(module).command.app)
    context = command.make_context(name, [], resilient_parsing=True)
    options = [record for parameter in command.get_params(context) if (record := parameter.get_help_record(context))]
    return page(name, " ".join(command.collect_usage_pieces(context)), inspect.cleandoc(command.help), options)


def recipe_page(script: Path) -> str:
    usage, help_text = subprocess.check_output([script, "--help"], text=True).split("\n\n", 1)
    return page(script.name, usage.removeprefix(f"Usage: {script.name} "), help_text, [])


def pages() -> dict[str, str]:
    scripts = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"]
    made = {name: command_page(name, target.split(":")[0]) for name, target in scripts.items()}
    return made | {script.name: recipe_page(script) for script in sorted((ROOT / "bin").iterdir())}


if __name__ == "__main__":
    for name, text in pages().items():
        (Path(sys.argv[1]) / f"{name}.1").write_text(text)
