"""The steps before training: tag, split, score, rank and select."""

from collections.abc import Sequence

from polcli.api.arguments import plain_options
from polcli.api.call import Call, Fields, Records, Reviews
from polcli.api.outputs import output_path
from polcli.scorers.rules import Lexicons, score_block
from polcli.scorers.teacher import teach as teaching
from polcli.selection import rank as ranking
from polcli.selection import select as selecting
from polcli.settings import (
    DEFAULT_TEACHER,
    FilePath,
    Kind,
    Level,
    PageRank,
    Paths,
    Scoring,
    Selection,
    Switches,
    Teaching,
    optional_path,
    paths_of,
)
from polcli.text import split as splitting
from polcli.text.reader import tag_block
from polcli.text.tokenizer import Tokenizers


def _unsaid(note: str) -> None:
    """These steps' summaries only count what their results show."""


@plain_options
def tag(reviews: Reviews, *, text_field: Fields = (), lang: str | None = None) -> Records:
    """Add tokens and parts of speech, as pol-tag does."""
    call, tokenizers = Call(reviews, text_field, lang), Tokenizers()
    return call.stream(lambda block: tag_block(block, call.intake.source, tokenizers))


@plain_options
def split(reviews: Reviews, *, text_field: Fields = (), lang: str | None = None) -> Records:
    """One record for each sentence, as pol-split gives."""
    call = Call(reviews, text_field, lang)
    return call.results(splitting.split(call.intake), rewrites_text=True)


@plain_options
def score(
    reviews: Reviews,
    *,
    level: str = Level.COMPOSE,
    switches: Switches = Switches(),
    tie: str | None = None,
    explain: bool = False,
    lexicon: Paths = (),
    add_lexicon: Paths = (),
    text_field: Fields = (),
    lang: str | None = None,
) -> Records:
    """Score with a lexicon and rules, as pol-score does."""
    settings, lexicons = Scoring(level, switches, tie, explain), Lexicons(lexicon, add_lexicon)
    call = Call(reviews, text_field, lang)
    return call.stream(lambda block: score_block(block, call.intake.source, lexicons, settings))


@plain_options
def ppr(
    reviews: Reviews,
    *,
    paper: bool = False,
    two_stage: bool = False,
    graph: Paths = (),
    dictionary: FilePath | None = None,
    words: FilePath | None = None,
    damping: float | None = None,
    lexicon: Paths = (),
    add_lexicon: Paths = (),
    text_field: Fields = (),
    lang: str | None = None,
    force: bool = False,
) -> Records:
    """Score by Polarity PageRank, as pol-ppr does. `words` is a file for the induced lexicon."""
    from polcli.scorers.graph import ppr as walking  # SciPy is slow to import

    induced = output_path(words, Kind.INDUCED, force, graph, dictionary, lexicon, add_lexicon)
    paths = paths_of(graph, "--graph"), optional_path(dictionary, "--dictionary"), induced
    settings, lexicons = PageRank(paper, two_stage, *paths, damping), Lexicons(lexicon, add_lexicon)
    call = Call(reviews, text_field, lang)
    return call.results(walking.ppr(call.intake.blocks(), call.intake.source, lexicons, settings, _unsaid))


@plain_options
def teach(
    reviews: Reviews,
    *,
    teacher: FilePath = DEFAULT_TEACHER,
    teacher_labels: str | Sequence[str] | None = None,
    budget: int | None = None,
    device: str | None = None,
    text_field: Fields = (),
    lang: str | None = None,
) -> Records:
    """Score with a pretrained model, as pol-teach does. Needs the extra `teacher`."""
    settings, call = Teaching(teacher, teacher_labels, budget, device), Call(reviews, text_field, lang)
    model = teaching.load_teacher(settings)
    return call.results(teaching.teach(call.intake.blocks(), call.intake.source, model, settings.budget, _unsaid))


@plain_options
def rank(records: Reviews, *, norm: str | None = None, text_field: Fields = (), lang: str | None = None) -> Records:
    """Sort scored records, the surest first, as pol-rank does."""
    call = Call(records, text_field, lang)
    return call.results(ranking.rank(call.intake, norm))


@plain_options
def select(
    records: Reviews,
    *,
    per_class: int | None = None,
    fraction: float | None = None,
    ratio: FilePath | float = "auto",
    only: bool = False,
    gold: str = "gold",
    gold_range: str | None = None,
    text_field: Fields = (),
    lang: str | None = None,
) -> Records:
    """Mark the surest scored records as the training set, as pol-select does."""
    settings = Selection(per_class, fraction, ratio, only, gold, gold_range)
    call = Call(records, text_field, lang, reads_text=False)
    return call.results(selecting.select(call.intake.blocks(), call.intake.source, Lexicons(), settings, _unsaid))
