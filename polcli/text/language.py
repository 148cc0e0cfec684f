"""What a language's folder says about its spelling."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from unicodedata import combining, normalize

from Stemmer import Stemmer

from polcli.errors import UsageError
from polcli.records.fields import UNKNOWN_LANGUAGE
from polcli.settings import lexicon_folder

_LONGEST_ENDING = 4


@cache
def language_codes() -> list[str]:
    """Of those that we offer."""
    return sorted(path.parents[1].name for path in lexicon_folder().glob("*/text/spelling.tsv"))


def _lines(path: Path) -> list[str]:
    """Of a file that a language may lack."""
    text = path.read_text(encoding="utf-8-sig") if path.is_file() else ""
    return [line for line in text.splitlines() if line and not line.startswith("#")]


class Language:
    """`stems_with_nltk` is for models of format 1, whose stems differ a little from today's Snowball."""

    def __init__(self, code: str, stems_with_nltk: bool = False) -> None:
        self.code = code
        self.folder = lexicon_folder(code)
        rows: dict[str, dict[str, str]] = defaultdict(dict)
        for line in _lines(self.folder / "text" / "spelling.tsv"):
            kind, forms, result = [*line.split("\t"), ""][:3]
            rows[kind].update(dict.fromkeys(forms.split(), result))
        self.abbreviations = list(rows["abbreviation"])
        self.clitics = list(rows["clitic"])
        self.elisions = list(rows["elision"])
        self.plural_endings = tuple(rows["plural"].values())
        self.tails = list(rows["tail"])
        self.splits = rows["split"]
        self.words = rows["word"]
        self._plurals = {ending.strip("-"): plural for ending, plural in rows["plural"].items()}
        self.tagger_name = next(iter(rows["tagger"]), None)
        self.matches_stems = "stems" in rows["match"]
        self.capitalises_nouns = "nouns" in rows["capitals"]
        self._stemmer_name = next(iter(rows["stemmer"] | rows["nltk-stemmer"]), None)
        self._stems_with_nltk = stems_with_nltk or bool(rows["nltk-stemmer"])

    @cached_property
    def stopwords(self) -> frozenset[str]:
        return frozenset(" ".join(_lines(self.folder / "text" / "stopwords.txt")).split())

    @cached_property
    def vague_words(self) -> list[str]:
        return " ".join(_lines(self.folder / "text" / "vague.txt")).split()

    @cached_property
    def parts(self) -> dict[str, list[str]]:
        """The words of each part of a sentence."""
        words = defaultdict[str, list[str]](list)
        for part, *forms in map(str.split, _lines(self.folder / "text" / "parts.tsv")):
            words[part] += forms
        return dict(words)

    def plural(self, noun: str) -> str:
        for cut in range(max(len(noun) - _LONGEST_ENDING, 0), len(noun) + 1):
            if noun[cut:] in self._plurals:
                return noun[:cut] + self._plurals[noun[cut:]]
        return noun

    @cached_property
    def stem(self) -> Callable[[str], str]:
        """Word to stem, accents folded, since reviewers often leave them out."""
        if self._stemmer_name is None:
            return fold_accents
        if self._stems_with_nltk:
            from nltk.stem.snowball import SnowballStemmer  # takes a second, and no shipped lexicon needs it

            stem = SnowballStemmer(self._stemmer_name.removesuffix("_porter")).stem
        else:
            stem = Stemmer(self._stemmer_name, 0).stemWord
        return lambda word: fold_accents(stem(word)) if word.isalpha() else word


def fold_accents(word: str) -> str:
    return word if word.isascii() else "".join(char for char in normalize("NFD", word) if not combining(char))


@cache
def language(code: str, stems_with_nltk: bool = False) -> Language:
    if code not in (*language_codes(), UNKNOWN_LANGUAGE):
        raise UsageError(f"no language {code!r}. Give --lang auto, or one of: {', '.join(language_codes())}.")
    return Language(code, stems_with_nltk)
