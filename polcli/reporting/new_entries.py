"""Write the phrases that a collection taught as a lexicon."""

from itertools import groupby

import numpy as np

from polcli.errors import InputError
from polcli.lexicon.matcher import WEAK_GRADE
from polcli.reporting.ngrams import AGREES, Row
from polcli.reporting.sample import SIGNS
from polcli.reporting.words import classify
from polcli.scorers.rules import Lexicons

# Only an entry above the weak grade uses up its "not", which would otherwise act a second time.
TURNED_GRADE = WEAK_GRADE + 0.5
_HEADER = "# Phrases that pol-explain found, for --add-lexicon. Delete any that only name a topic.\n"


def lexicon_text(rows: list[Row], lexicons: Lexicons) -> str:
    """Phrases that the lexicon already reads rightly keep their own, finer entries."""
    new = [row for row in rows if row["lexicon"] != AGREES]
    if not new:
        raise InputError(
            "no phrase is new to the lexicon, so --words has nothing to write. Raise --top, or add reviews."
        )
    by_language = groupby(new, key=lambda row: row["lang"])
    return _HEADER + "".join(line for lang, own in by_language for line in _lines(list(own), lang, lexicons))


def _lines(new: list[Row], lang: str, lexicons: Lexicons) -> list[str]:
    batch = lexicons.tokenizers[lang].from_texts([row["phrase"] for row in new])
    words = classify(batch, lexicons)
    turned, negated = (
        np.logical_or.reduceat(flags, batch.document_starts[:-1]) for flags in (words.turning, words.negator)
    )
    return [
        f"{row['phrase']}\t{SIGNS[row['class']] * (TURNED_GRADE if is_turned else WEAK_GRADE):+g}"
        + ("\t\t=\n" if is_negated else "\n")
        for row, is_turned, is_negated in zip(new, turned, negated, strict=True)
    ]
