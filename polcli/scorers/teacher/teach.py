"""Write a teacher's log odds into records."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from polcli.arrays import Floats, Hashes
from polcli.hashing import HashTable, hash_strings
from polcli.records.block import Block, Say
from polcli.records.fields import SCORE, TEACHER
from polcli.records.scores import or_null, read_signed_confidence, write_scores
from polcli.records.spool import Spool
from polcli.records.texts import TextSource
from polcli.scorers.hits import Hits
from polcli.scorers.rules import Lexicons, score_block
from polcli.scorers.teacher.budget import least_sure
from polcli.settings import Teaching
from polcli.text.reader import by_language

if TYPE_CHECKING:
    from polcli.scorers.teacher.model import Teacher


def load_teacher(settings: Teaching) -> Teacher:
    from polcli.scorers.teacher.model import Teacher  # takes seconds, so a bad call is told first

    return Teacher(str(settings.teacher), settings.device, settings.labels)


def teach(
    blocks: Iterable[Block], source: TextSource, teacher: Teacher, budget: int | None, say: Say
) -> Iterator[Block]:
    """Where the teacher reads every record it is also the scorer. Within a smaller budget, the scores stay."""
    lexicons = Lexicons()
    if budget is None:
        yield from _score_all(blocks, source, lexicons, teacher)
        return
    with Spool() as spool:
        confidence, hashes = _gather(blocks, source, lexicons, spool)
        if len(spool) <= budget:
            yield from _score_all((block for _, block in spool), source, lexicons, teacher)
            return
        chosen = least_sure(confidence, hashes, budget)
        read = [teacher.log_odds(_texts(block, source, lexicons)) for _, block in spool.sample(chosen)]
        # A text that was not chosen is MISSING, which picks the NaN at the end.
        log_odds = np.concatenate([*read, [np.nan]])[HashTable(hashes[chosen]).find(hashes)]
        say(f"the teacher read {len(chosen):,} text{'s' * (len(chosen) != 1)}")
        for places, block in spool:
            block.write(TEACHER, or_null(log_odds[places]))
            yield block


def _score_all(blocks: Iterable[Block], source: TextSource, lexicons: Lexicons, teacher: Teacher) -> Iterator[Block]:
    for block in blocks:
        texts = _texts(block, source, lexicons)
        numbers = {text: number for number, text in enumerate(dict.fromkeys(texts))}
        log_odds = teacher.log_odds(list(numbers))[[numbers[text] for text in texts]]
        scores = np.nan_to_num(log_odds)
        write_scores(block, scores, np.abs(scores))
        block.write(TEACHER, or_null(log_odds))
        yield block


def _gather(blocks: Iterable[Block], source: TextSource, lexicons: Lexicons, spool: Spool) -> tuple[Floats, Hashes]:
    """Fill the spool. Gives each record's signed confidence, NaN if its text is blank, and the hash of its text."""
    confidence, hashes = [np.zeros(0)], [np.zeros(0, dtype=np.uint64)]
    for block in blocks:
        texts = _texts(block, source, lexicons)
        unscored = [index for index, record in enumerate(block.records) if SCORE not in record]
        score_block(block.subset(unscored), source, lexicons)
        confidence.append(np.where([bool(text) for text in texts], read_signed_confidence(block), np.nan))
        hashes.append(hash_strings(texts))
        spool.append(block)
    return np.concatenate(confidence), np.concatenate(hashes)


def _texts(block: Block, source: TextSource, lexicons: Lexicons) -> list[str]:
    """The reviewers' own words, each on one line, so that copies that differ in spacing are read once."""
    texts = [" ".join(text.split()) for text in source.texts(block)]
    for code, places, part in by_language(block, source):
        whole = lexicons.tokenizers[code].from_texts(source.texts(part))
        own = Hits(whole, lexicons.matcher(code)).batch
        for document in np.flatnonzero(own.token_counts < whole.token_counts).tolist():
            texts[places[document]] = own.quote(*own.document_starts[document : document + 2])
    return texts
