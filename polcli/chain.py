"""The default chain up to training, for pol-label and the Python API: the same steps as the pipe of defaults."""

from collections.abc import Iterable, Iterator

from polcli.records.block import Block
from polcli.records.texts import TextSource
from polcli.scorers.rules import Lexicons, score_block
from polcli.selection.select import select
from polcli.settings import Selection


def scored_and_selected(
    blocks: Iterable[Block], source: TextSource, lexicons: Lexicons, selection: Selection
) -> Iterator[Block]:
    def scored() -> Iterator[Block]:
        for block in blocks:
            score_block(block, source, lexicons)
            yield block

    return select(scored(), source, lexicons, selection, say=lambda note: None)
