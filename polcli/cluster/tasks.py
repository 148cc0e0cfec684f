"""What a worker does with one shard. These are the steps of a local run, on the same blocks."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from hashlib import sha256
from io import BytesIO
from typing import Any, NamedTuple

import numpy as np

from polcli import __version__
from polcli.arrays import Floats, Ints
from polcli.cluster.shards import Labels, Shard, shown_url
from polcli.errors import InputError
from polcli.learn.digest import Digest
from polcli.learn.drift import Usage
from polcli.learn.model_file import parse_model
from polcli.learn.predict import predict_block, write_predictions
from polcli.learn.signals import SignalReader
from polcli.learn.survey import Measures, Surveyor
from polcli.records.block import Block
from polcli.records.spool import Packed, places_within
from polcli.records.texts import TextSource
from polcli.text.reader import by_language, read_batch

_PAUSES = (0.5, 2.0, 5.0)  # in seconds
_WATCHED_BLOCKS = 2  # of each shard


class Written(NamedTuple):
    labels: Labels
    languages: Counter[str]
    is_new: bool
    usages: list[Usage]


def attempt[Result](version: str, task: Callable[..., Result], shard: Shard, *arguments: Any) -> Result:
    """Storage fails now and then, so a task is tried again. A worker may have joined since the check of versions."""
    if version != __version__:
        raise InputError(f"a worker has polcli {__version__}. Install {version} there, as here.")
    for pause in _PAUSES:
        with suppress(OSError):
            return task(shard, *arguments)
        time.sleep(pause)
    try:
        return task(shard, *arguments)
    except OSError as error:
        raise InputError(f"{shown_url(shard.source)}: {error}. Check the storage, and run this again.") from None


def _recipe(model: bytes, *settings: object) -> str:
    return sha256(model + repr((__version__, settings)).encode()).hexdigest()


def _numbered(shard: Shard, text: TextSource) -> Iterator[tuple[int, Block]]:
    first = 0
    for block in shard.intake(text).blocks():
        yield first, block
        first += len(block)


def predict(shard: Shard, saved: bytes, text: TextSource, explain: bool, keep_tokens: bool) -> Written:
    usages: list[Usage] = []

    def blocks() -> Iterator[Block]:
        model = parse_model(BytesIO(saved), "the model")
        for number, block in enumerate(shard.intake(text).blocks()):
            usages.extend(predict_block(block, model, text, explain, keep_tokens) * (number < _WATCHED_BLOCKS))
            yield block

    return Written(*shard.write_once(_recipe(saved, text, explain, keep_tokens), blocks), usages)


def survey(shard: Shard, surveyor: Surveyor) -> SignalReader:
    reader = SignalReader(surveyor.source, surveyor.settings)
    for block in shard.intake(surveyor.source).blocks():
        reader.see_measures(surveyor.survey(block, scores=True).measures)
        reader.see(block)
    return reader


def survey_again(shard: Shard, places: Ints, surveyor: Surveyor) -> list[Measures]:
    return [surveyor.survey(block).measures for block in _sampled(shard, places, surveyor.source)]


def _sampled(shard: Shard, places: Ints, text: TextSource) -> Iterator[Block]:
    for first, block in _numbered(shard, text):
        if len(wanted := places_within(places, first, len(block))):
            yield block.subset(wanted - first)


def fetch_digests(shard: Shard, places: Ints, surveyor: Surveyor, lang: str) -> list[Digest]:
    return [surveyor.digest(block, lang) for block in _sampled(shard, places, surveyor.source)]


def fetch_records(shard: Shard, places: Ints, text: TextSource) -> list[Packed]:
    return list(map(Packed.of, _sampled(shard, places, text)))


def label(shard: Shard, scores: Floats, saved: bytes, text: TextSource) -> Written:
    """`scores` is NaN for the records that training did not see."""

    def blocks() -> Iterator[Block]:
        model = parse_model(BytesIO(saved), "the model")
        for first, block in _numbered(shard, text):
            own = scores[first : first + len(block)].copy()
            unseen = np.flatnonzero(np.isnan(own))
            for lang, places, part in by_language(block.subset(unseen), text):
                own[unseen[places]] = model[lang].read(read_batch(part, text, model[lang].tokenizers[lang])).scores
            write_predictions(block, own, model)
            yield block

    return Written(*shard.write_once(_recipe(saved + scores.tobytes(), text), blocks), [])
