"""The public corpora, which are not part of the project. DATA names their folder."""

import gzip
import json
import os
import sys
from functools import cache
from pathlib import Path
from typing import Any

Record = dict[str, Any]
BLITZER = [f"blitzer_{domain}" for domain in ("books", "dvd", "electronics", "kitchen")]


def data_path(relative: str) -> Path:
    path = Path(os.environ.get("DATA", "../shared")) / relative
    if not path.exists():
        sys.exit(f"{path} is missing. Set DATA to the folder that holds corpora/ and resources/.")
    return path.resolve()


def corpus_path(name: str) -> Path:
    return data_path(f"corpora/{name if '/' in name else 'test/' + name}.jsonl.gz")


@cache
def corpus(name: str) -> list[Record]:
    """A bare name is a test set."""
    with gzip.open(corpus_path(name)) as lines:
        return list(map(json.loads, lines))


def unlabelled(records: list[Record]) -> list[Record]:
    return [{"id": record["id"], "text": record["text"]} for record in records]


def with_gold(labelled: list[Record], records: list[Record]) -> list[Record]:
    return [result | {"gold": record["gold"]} for result, record in zip(labelled, records, strict=True)]
