from typing import Annotated

from typer import Option

from polcli.cli import options as o
from polcli.cli.command import as_command
from polcli.errors import UsageError
from polcli.settings import Level, Polarity, Scoring, Switches


@as_command("pol-score")
def command(
    files: o.Files = None,
    plain: Annotated[bool, Option("--plain", help="Count every lexicon match.")] = False,
    wsd: Annotated[bool, Option("--wsd", help="Count a match only under its entry's part of speech.")] = False,
    negation: Annotated[bool, Option("--negation", help="As --wsd, and flip hits after a negator or shifter.")] = False,
    weight: Annotated[bool, Option("--weight", help="As --negation, and weight the hits.")] = False,
    compose: Annotated[bool, Option("--compose", help="Use the compositional rules (the default).")] = False,
    lexicon: o.LexiconPaths = None,
    add_lexicon: o.AddLexiconPaths = None,
    tie: Annotated[Polarity | None, Option(help="The label for a score of 0, unless the text is blank.")] = None,
    explain: o.Explain = False,
    window: Annotated[int, Option(metavar="N", help="--negation: how many words a negator reaches.")] = 5,
    shifters: Annotated[bool, Option(help="--negation: shifters such as 'lack' flip too.")] = True,
    notshifters: Annotated[bool, Option(help="--negation: phrases such as 'not only' don't flip.")] = False,
    adjectives: Annotated[bool, Option(help="--weight: double the adjectives of an ungraded lexicon.")] = True,
    strength: Annotated[bool, Option(help="--weight: double MPQA's strongsubj entries.")] = True,
    intensifiers: Annotated[bool, Option(help="--weight: double hits after an intensifier.")] = True,
    modals: Annotated[bool, Option(help="--weight: drop hits after a modal verb.")] = True,
    detensifiers: Annotated[bool, Option(help="--weight: halve hits after a detensifier.")] = False,
    last_sentence: Annotated[bool, Option(help="--weight: double hits in the last sentence.")] = False,
    text_field: o.TextField = None,
    lang: o.Lang = None,
    skip_bad: o.SkipBad = None,
    jobs: o.Jobs = 1,
    quiet: o.Quiet = False,
) -> None:
    """Score each record with a lexicon and rules.

    Adds pol_score (above 0 for positive), pol_label, pol_confidence and pol_hits. A score of 0 has a null label. Text
    that pol-tag has not seen is tagged here.

    Example: pol-score --explain reviews.jsonl
    """
    from polcli.cli.job import Job
    from polcli.scorers.rules import Lexicons, score_block

    levels = [level for level, given in zip(Level, (plain, wsd, negation, weight, compose), strict=True) if given]
    if len(levels) > 1:
        raise UsageError(f"--{levels[0]} and --{levels[1]} are different rule levels. Give one.")
    level = levels[0] if levels else Level.COMPOSE
    switches = Switches(
        window, shifters, notshifters, adjectives, strength, intensifiers, modals, detensifiers, last_sentence
    )
    settings = Scoring(level, switches, tie, explain)
    with Job(files, text_field, lang, skip_bad, quiet, jobs) as job:
        lexicons = Lexicons(lexicon, add_lexicon)
        job.stream(lambda block: score_block(block, job.source, lexicons, settings))
