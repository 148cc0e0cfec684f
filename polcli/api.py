"""The Python API: the commands as functions.

Each takes reviews, as strings or as mappings, and returns new dicts with the pol_ fields added.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

from polcli.errors import InputError
from polcli.evaluation import outcomes
from polcli.learn.model import Model
from polcli.learn.model_file import read_model, write_model
from polcli.learn.predict import predict_block, source_for
from polcli.records.atomic import replacing
from polcli.records.block import Block, Record, value_of
from polcli.records.fields import DEFAULT_TEXT_FIELDS, PREFIX
from polcli.records.sources import BLOCK_BYTES
from polcli.records.spool import Spool
from polcli.records.texts import TextSource
from polcli.scorers.rules import Lexicons, score_block
from polcli.selection import rank as ranking
from polcli.selection import select as selecting
from polcli.settings import FeatureSet, Level, Method, Norm, Polarity, Selection, Switches, Training
from polcli.text.checks import TextCheck
from polcli.text.reader import TABLES_LOCK, tag_block

__all__ = ["Labelled", "Model"]

Reviews = Iterable[str | Mapping[str, Any]]
Fields = str | Sequence[str]
FilePath = str | PathLike[str]
Paths = FilePath | Sequence[FilePath]

_PLACE = "pol_place"
_BYTES_PER_RECORD = 100


@dataclass
class Labelled:
    records: list[Record] = field(repr=False)
    model: Model = field(repr=False)
    notes: list[str]  # what the command would say in its summary line


class _Call:
    """Works on copies. The values of the user's own fields come back as the same objects."""

    def __init__(self, reviews: Reviews, text_field: Fields = (), lang: str | None = None) -> None:
        self.source = TextSource((text_field,) if isinstance(text_field, str) else tuple(text_field), lang)
        reviews = [reviews] if isinstance(reviews, str | Mapping) else reviews
        self._originals = [_as_record(review, number) for number, review in enumerate(reviews, 1)]

    def blocks(self, step: Callable[[Block], None] | None = None, reads_text: bool = True) -> Iterator[Block]:
        check = TextCheck()
        for block in self._cut():
            self.source.note(block)
            if reads_text:
                if faults := self.source.faults(block):
                    raise faults[0]
                check.add(check.look(block, self.source))
            if step:
                step(block)
            yield block
        check.finish()

    def _cut(self) -> Iterator[Block]:
        records: list[Record] = []
        size = 0
        for place, original in enumerate(self._originals):
            records.append({**original, _PLACE: place})
            size += _BYTES_PER_RECORD + sum(len(value) for value in original.values() if type(value) is str)
            if size >= BLOCK_BYTES or place == len(self._originals) - 1:
                yield Block(records, "<records>", range(place + 2 - len(records), place + 2))
                records, size = [], 0

    def results(self, blocks: Iterable[Block]) -> list[Record]:
        with TABLES_LOCK:
            return [self._restored(record) for block in blocks for record in block.records]

    def _restored(self, record: Record) -> Record:
        original = self._originals[value_of(record, _PLACE)]
        del record[_PLACE]
        return {name: value_of(record, name) if name.startswith(PREFIX) else original[name] for name in record}

    def stream(self, step: Callable[[Block], None]) -> list[Record]:
        return self.results(self.blocks(step))

    def train(
        self, blocks: Iterable[Block], lexicons: Lexicons, settings: Training, selection: Selection = Selection()
    ) -> Labelled:
        from polcli.learn.train import Trainer  # SciPy is slow to import

        notes: list[str] = []
        records = []
        with TABLES_LOCK, Spool() as spool:
            trained = Trainer(self.source, lexicons, settings, notes.append, selection).train(blocks, spool)
            for places, block in spool:
                trained.label(block, places, self.source)
                records += self.results([block])
        return Labelled(records, trained.model, notes)


def _as_record(review: object, number: int) -> Mapping[str, Any]:
    if not isinstance(review, Mapping):
        return {DEFAULT_TEXT_FIELDS[0]: review}
    if not all(type(name) is str for name in review):
        raise InputError(f"<records>:{number}: a field's name is not a string. Rename it.")
    return review


@cache
def _shipped_lexicons() -> Lexicons:
    return Lexicons()


def _lexicons(replaced: Paths, added: Paths) -> Lexicons:
    def listed(paths: Paths) -> list[Path]:
        return [Path(paths)] if isinstance(paths, str | PathLike) else list(map(Path, paths))

    return Lexicons(listed(replaced), listed(added)) if replaced or added else _shipped_lexicons()


def label(
    reviews: Reviews,
    *,
    text_field: Fields = (),
    lang: str | None = None,
    ratio: str | float = "auto",
    three_way: bool = False,
    lexicon: Paths = (),
    add_lexicon: Paths = (),
    seed: int = 0,
) -> Labelled:
    """The whole job, as pol-label does it."""
    call, lexicons = _Call(reviews, text_field, lang), _lexicons(lexicon, add_lexicon)
    blocks = call.blocks(lambda block: score_block(block, call.source, lexicons))
    return call.train(blocks, lexicons, Training(three_way=three_way, seed=seed), Selection(ratio=ratio))


def predict(model: Model, reviews: Reviews, *, text_field: Fields = (), explain: bool = False) -> list[Record]:
    call = _Call(reviews, text_field)
    call.source = source_for(model, call.source)
    return call.stream(lambda block: predict_block(block, model, call.source, explain))


def tag(reviews: Reviews, *, text_field: Fields = (), lang: str | None = None) -> list[Record]:
    call = _Call(reviews, text_field, lang)
    return call.stream(lambda block: tag_block(block, call.source))


def score(
    reviews: Reviews,
    *,
    level: Level | str = Level.COMPOSE,
    switches: Switches = Switches(),
    tie: Polarity | str | None = None,
    explain: bool = False,
    lexicon: Paths = (),
    add_lexicon: Paths = (),
    text_field: Fields = (),
    lang: str | None = None,
) -> list[Record]:
    call, lexicons = _Call(reviews, text_field, lang), _lexicons(lexicon, add_lexicon)
    tie_label = None if tie is None else Polarity(tie)
    return call.stream(
        lambda block: score_block(block, call.source, lexicons, Level(level), switches, tie_label, explain)
    )


def rank(records: Reviews, *, norm: Norm | str | None = None) -> list[Record]:
    call = _Call(records)
    return call.results(ranking.rank(call.blocks(reads_text=False), call.source, None if norm is None else Norm(norm)))


def select(
    records: Reviews,
    *,
    per_class: int | None = None,
    fraction: float = Selection.fraction,
    ratio: str | float = "auto",
    only: bool = False,
) -> list[Record]:
    call, settings = _Call(records), Selection(per_class, fraction, ratio, only)
    blocks = call.blocks(reads_text=False)
    return call.results(selecting.select(blocks, call.source, _shipped_lexicons(), settings, lambda note: None))


def train(
    records: Reviews,
    *,
    method: Method | str = Method.CROSSFIT,
    features: FeatureSet | str = FeatureSet.BIGRAMS,
    labels: str | None = None,
    gold_range: str | None = None,
    folds: int | None = None,
    three_way: bool = False,
    lexicon: Paths = (),
    add_lexicon: Paths = (),
    seed: int = 0,
    text_field: Fields = (),
    lang: str | None = None,
) -> Labelled:
    call = _Call(records, text_field, lang)
    settings = Training(Method(method), FeatureSet(features), labels, gold_range, folds, three_way, seed)
    return call.train(call.blocks(), _lexicons(lexicon, add_lexicon), settings)


def evaluate(
    records: Reviews,
    *,
    gold: str = "gold",
    gold_range: str | None = None,
    by: str | None = None,
    against: Reviews | None = None,
    three_way: bool | None = None,
) -> dict[str, Any]:
    """The figures that pol-eval writes as JSON."""
    others = None if against is None else _Call(against).blocks(reads_text=False)
    return outcomes.evaluate(_Call(records).blocks(reads_text=False), gold, gold_range, by, others, three_way)


def load_model(path: FilePath) -> Model:
    return read_model(Path(path))


def save_model(model: Model, path: FilePath) -> None:
    with replacing(Path(path)) as file:
        write_model(model, file)
