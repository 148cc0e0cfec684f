"""What a worker does with one shard. These are the steps of a local run, on the same blocks."""

from collections.abc import Iterator
from functools import lru_cache
from hashlib import sha256
from io import BytesIO
from pathlib import Path

from polcli import __version__
from polcli.arrays import Floats, Ints
from polcli.cluster.shards import Labels, Shard
from polcli.learn.model import Model
from polcli.learn.model_file import parse_model
from polcli.learn.predict import label_block, predict_block
from polcli.learn.signals import SignalReader
from polcli.records.block import Block
from polcli.records.spool import Packed, places_within
from polcli.records.texts import TextSource
from polcli.scorers.rules import Lexicons, score_block
from polcli.settings import Training
from polcli.text.reader import TABLES_LOCK

LexiconPaths = tuple[tuple[Path, ...], tuple[Path, ...]]


@lru_cache(maxsize=1)
def _model(data: bytes) -> Model:
    return parse_model(BytesIO(data), "the model")


def _recipe(model: bytes, *settings: object) -> str:
    return sha256(model + repr((__version__, settings)).encode()).hexdigest()


def _numbered(shard: Shard, text: TextSource) -> Iterator[tuple[int, Block]]:
    first = 0
    for block in shard.blocks(text):
        yield first, block
        first += len(block)


def predict(shard: Shard, model: bytes, text: TextSource, explain: bool, keep_tokens: bool) -> tuple[Labels, bool]:
    def blocks() -> Iterator[Block]:
        for block in shard.blocks(text):
            predict_block(block, _model(model), text, explain, keep_tokens)
            yield block

    with TABLES_LOCK:
        return shard.write_once(_recipe(model, text, explain, keep_tokens), blocks)


def survey(shard: Shard, text: TextSource, lexicon_paths: LexiconPaths, settings: Training) -> SignalReader:
    reader, lexicons = SignalReader(text, settings), Lexicons(*lexicon_paths)
    with TABLES_LOCK:
        for block in shard.blocks(text):
            score_block(block, text, lexicons)
            reader.see(block)
    return reader


def fetch(shard: Shard, places: Ints, text: TextSource) -> list[Packed]:
    return [
        Packed.of(block.subset((wanted - first).tolist()))
        for first, block in _numbered(shard, text)
        if len(wanted := places_within(places, first, len(block)))
    ]


def label(shard: Shard, scores: Floats, model: bytes, text: TextSource) -> tuple[Labels, bool]:
    def blocks() -> Iterator[Block]:
        for first, block in _numbered(shard, text):
            label_block(block, scores[first : first + len(block)], _model(model), text)
            yield block

    with TABLES_LOCK:
        return shard.write_once(_recipe(model + scores.tobytes(), text), blocks)
