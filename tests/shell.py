"""Run the installed commands through real pipes."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests" / "data"
REVIEWS = ROOT / "examples" / "reviews.jsonl"
BIN = Path(sys.executable).parent
os.environ["XDG_CACHE_HOME"] = str(Path(sys.prefix, "cache"))  # not the user's own
os.environ["HF_HUB_ETAG_TIMEOUT"] = "600"  # in seconds; a huge one overflows in the hub's client when it reconnects
# The commands hide a library's notice of a coming change from users, but we should hear of it.
ENVIRONMENT = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", "PYTHONWARNINGS": "error::FutureWarning"}


def jsonl(items):
    """Strings become records with a text field."""
    return "".join(json.dumps({"text": item} if isinstance(item, str) else item) + "\n" for item in items).encode()


def read_jsonl(data):
    return [json.loads(line) for line in data.split(b"\n") if line]


@dataclass
class Result:
    status: int
    out: bytes
    err: str

    @property
    def records(self):
        assert self.status == 0, self.err
        return read_jsonl(self.out)

    def column(self, field):
        return [record[field] for record in self.records]

    def assert_fails(self, status, *words):
        """With one line that holds these words."""
        assert (self.status, self.err.count("\n")) == (status, 1), self.err
        for word in words:
            assert word in self.err


def run(script, stdin=b"", cwd=None, pipefail=True, env=ENVIRONMENT):
    """`stdin` is bytes, or a list of records or texts."""
    done = subprocess.run(
        ["bash", *["-o", "pipefail"] * pipefail, "-c", script],
        input=stdin if isinstance(stdin, bytes) else jsonl(stdin),
        capture_output=True,
        cwd=cwd,
        env=env,
        timeout=300,
        check=False,
    )
    return Result(done.returncode, done.stdout, done.stderr.decode())
