"""The public corpora, which are not part of the project. DATA names their folder."""

import gzip
import json
import os
import sys
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from polcli.arrays import Floats

Record = dict[str, Any]
BLITZER = [f"blitzer_{domain}" for domain in ("books", "dvd", "electronics", "kitchen")]
FIELD_SETS = [
    *("employers", "drugs_webmd", "steam_football", "cars_ford", "apps_uber"),
    *("apps_threads", "lounges", "clothing", "amazon_alexa", "tweets_airline"),
]
ENGLISH_TUNE_SETS = [
    *FIELD_SETS,
    *("blitzer_apparel", "blitzer_software", "blitzer_video", "uci_amazon", "panglee_sentences"),
]
OTHER_LANGUAGES = {
    "de": ["webis_dvd_de"],
    "es": ["steam_es", "hotels_es"],
    "fr": ["webis_books_fr"],
    "nl": ["bank_nl"],
    "pt": ["products_pt"],
}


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


def shuffled(records: list[Record], seed: int = 0) -> list[Record]:
    return [records[index] for index in np.random.default_rng(seed).permutation(len(records))]


def resample(name: str, share: float, size: int, seed: int = 0) -> list[Record]:
    """As many records as there are at this share of positives, up to `size`."""
    random = np.random.default_rng(seed)
    records = [corpus(name)[index] for index in random.permutation(len(corpus(name)))]
    positive, negative = ([r for r in records if r["gold"] == gold] for gold in ("positive", "negative"))
    size = int(min(size, len(positive) / (share or 1e-9), len(negative) / ((1 - share) or 1e-9)))
    chosen = positive[: round(size * share)] + negative[: size - round(size * share)]
    return [chosen[index] for index in random.permutation(size)]


def signs_of(records: list[Record]) -> Floats:
    """Of their gold labels; 0 for neutral."""
    return np.array([(r["gold"] == "positive") - (r["gold"] == "negative") for r in records], dtype=np.float64)


def unlabelled(records: list[Record]) -> list[Record]:
    return [{"id": record["id"], "text": record["text"]} for record in records]


def with_gold(labelled: list[Record], records: list[Record]) -> list[Record]:
    return [result | {"gold": record["gold"]} for result, record in zip(labelled, records, strict=True)]
