"""List the phrases that mark each class, from labelled records or from a model."""

from pathlib import Path

from polcli.errors import UsageError
from polcli.learn.model import Model
from polcli.records.atomic import replacing
from polcli.reporting.new_entries import lexicon_text
from polcli.reporting.ngrams import Row, by_association, by_weight
from polcli.scorers.rules import Lexicons
from polcli.settings import whole_number
from polcli.text.intake import Intake
from polcli.text.language import language


def explain(subject: Intake | Model, lexicons: Lexicons, top: int, words: Path | None) -> list[Row]:
    """`words` gets the phrases that are new to the lexicon."""
    top = whole_number(top, "--top", 1)
    if isinstance(subject, Model):
        submodels = [own for own in subject.submodels.values() if own.has_learned]
        if words and any(own.grams.stems and not language(own.lang).matches_stems for own in submodels):
            raise UsageError("the model holds stems, and --words needs words. Give the labelled records instead.")
        rows = [row for own in submodels for row in by_weight(own, lexicons, top)]
    else:
        rows = by_association(subject.blocks(), subject.source, lexicons, top)
    if words:
        with replacing(words) as file:
            file.write(lexicon_text(rows, lexicons).encode())
    return rows
