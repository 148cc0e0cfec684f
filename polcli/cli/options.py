"""Options that several commands share. Each is declared once, so it means the same everywhere."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from polcli.settings import Kind

Files = Annotated[
    list[Path] | None,
    Argument(metavar="FILE", help="Files of any kind that pol-import reads. Default: standard input."),
]
TextField = Annotated[
    list[str] | None,
    Option(
        "--text-field",
        metavar="FIELD",
        help="The field with the text, or a dotted path such as review.text. Repeat it to join a title and a body, "
        "or pros and cons. Default: found by name and content.",
    ),
]
Lang = Annotated[
    str | None,
    Option(
        "--lang",
        metavar="CODE",
        help="Read every text in this language: de, en, es, fr, it, nl or pt. Default: auto, each in its own.",
    ),
]
SkipBad = Annotated[
    Path | None,
    Option("--skip-bad", metavar="FILE", help="Go on after a bad line, and add it to FILE unchanged."),
    Kind.BAD_LINES,
]
Quiet = Annotated[bool, Option("--quiet", "-q", help="No progress and no summary.")]
Jobs = Annotated[int, Option("--jobs", "-j", metavar="N", help="How many processes may work on records.")]
Explain = Annotated[
    bool, Option("--explain", help="Add pol_evidence: the phrases that counted, with places, weights and rules.")
]
LexiconPaths = Annotated[
    list[Path] | None,
    Option(
        "--lexicon", metavar="PATH", help="A lexicon file or folder, in place of our entries of the kinds that it has."
    ),
]
AddLexiconPaths = Annotated[
    list[Path] | None,
    Option("--add-lexicon", metavar="PATH", help="A lexicon file or folder, whose entries join and overrule ours."),
]
TopicFile = Annotated[
    Path | None,
    Option("--topics", metavar="FILE", help="Your own topics: a term, a tab and a topic on each line. A few terms do."),
]
Gold = Annotated[str, Option("--gold", metavar="FIELD", help="The field with the true label.")]
Labels = Annotated[
    str | None,
    Option(
        metavar="FIELD", help="Also learn from the true labels in FIELD, however few. No record is judged by its own."
    ),
]
Verdicts = Annotated[
    list[Path] | None,
    Option("--verdicts", metavar="FILE", help="A table with a pol_verdict column, as from pol-audit; may be repeated."),
]
GoldRange = Annotated[
    str | None,
    Option(
        "--gold-range",
        metavar="WORST..BEST",
        help="The scale of true labels that are numbers, such as 1..5. Its middle is neutral.",
    ),
]
By = Annotated[str | None, Option("--by", metavar="FIELD", help="Also give figures for each value of this field.")]
Ratio = Annotated[
    str,
    Option(
        "--ratio",
        metavar="RATIO",
        help="The share of positives: auto (estimated), balanced, scorer (as the scorer labelled), "
        "a number from 0 to 1, or a file of a few labelled records.",
    ),
]
SaveModel = Annotated[
    Path | None,
    Option("--save-model", metavar="FILE", help="Write the model, replacing FILE only on success."),
    Kind.MODEL,
]
ThreeWay = Annotated[bool, Option("--three-way", help="Label reviews that lean neither way as mixed.")]
Seed = Annotated[int, Option("--seed", metavar="N", help="Seeds the folds and the sample.")]
KeepTokens = Annotated[bool, Option("--keep-tokens", help="Keep pol_tokens and pol_tags in the output.")]
# Strings, since a Path would spoil the // of a URL.
Shards = Annotated[
    list[str] | None,
    Argument(
        metavar="FILE",
        help="Files of any kind that pol-import reads; with --cluster, also URLs. Default: standard input.",
    ),
]
ClusterAddress = Annotated[
    str | None, Option("--cluster", metavar="ADDRESS", help="Have this Dask scheduler's workers do the files.")
]
OutputFolder = Annotated[
    str | None, Option("--output", metavar="FOLDER", help="With --cluster: the folder or URL for the labelled files.")
]
Encoding = Annotated[
    str | None,
    Option("--encoding", metavar="NAME", help="The input's encoding, if it is not UTF-8, UTF-16 or Windows-1252."),
]
Delimiter = Annotated[
    str | None,
    Option("--delimiter", metavar="CHAR", help="What separates the cells: a character, or tab. Default: detected."),
]
Dictionary = Annotated[
    Path | None,
    Option(
        "--dictionary",
        metavar="FILE",
        help="English words and their translations into the reviews' language, with a tab between, so that English "
        "seeds reach it. --lexicon is then English, and gives the only seeds.",
    ),
]
ReportBy = Annotated[
    list[str] | None, Option("--by", metavar="FIELD", help="Also give figures for each value; may be repeated.")
]
Date = Annotated[str | None, Option(metavar="FIELD", help="Show trends and changes, by this field's dates.")]
DateFormat = Annotated[
    str | None, Option(metavar="FORMAT", help="How the dates are written, in strptime's codes, such as %d/%m/%Y.")
]
Period = Annotated[
    str | None, Option(metavar="UNIT", help="day, week, month, quarter or year. Default: the finest that fits.")
]
Title = Annotated[str, Option(metavar="TEXT", help="The page's heading.")]
Teacher = Annotated[
    str | None, Option(metavar="NAME_OR_FOLDER", help="Also learn from this pretrained model, as with pol-teach.")
]
Budget = Annotated[int | None, Option(metavar="N", help="With --teacher: it reads only N texts.")]
