"""What a language's folder says about its spelling."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from unicodedata import combining, normalize

from polcli.errors import UsageError
from polcli.settings import lexicon_folder


def language_codes() -> list[str]:
    return sorted(path.parents[1].name for path in lexicon_folder().glob("*/text/spelling.tsv"))


def _lines(path: Path) -> list[str]:
    return [line for line in path.read_text(encoding="utf-8-sig").splitlines() if line and not line.startswith("#")]


class Language:
    def __init__(self, code: str) -> None:
        self.code = code
        self.folder = lexicon_folder(code)
        rows: dict[str, dict[str, str]] = defaultdict(dict)
        for line in _lines(self.folder / "text" / "spelling.tsv"):
            kind, forms, result = [*line.split("\t"), ""][:3]
            rows[kind].update(dict.fromkeys(forms.split(), result))
        self.abbreviations = list(rows["abbreviation"])
        self.clitics = list(rows["clitic"])
        self.elisions = list(rows["elision"])
        self.tails = list(rows["tail"])
        self.splits = rows["split"]
        self.words = rows["word"]
        self.tagger_name = next(iter(rows["tagger"]), None)
        self.matches_stems = "stems" in rows["match"]
        self._stemmer_name = next(iter(rows["stemmer"]), None)

    @cached_property
    def stopwords(self) -> frozenset[str]:
        return frozenset(" ".join(_lines(self.folder / "text" / "stopwords.txt")).split())

    @cached_property
    def stem(self) -> Callable[[str], str]:
        """Word to stem, accents folded, since reviewers often leave them out."""
        if self._stemmer_name is None:
            return _fold_accents
        from nltk.stem.snowball import SnowballStemmer  # slow to import, and our English lexicon needs none

        stem = SnowballStemmer(self._stemmer_name).stem
        return lambda word: _fold_accents(stem(word)) if word.isalpha() else word


def _fold_accents(word: str) -> str:
    return word if word.isascii() else "".join(char for char in normalize("NFD", word) if not combining(char))


@cache
def language(code: str) -> Language:
    if code not in language_codes():
        raise UsageError(f"no language {code!r}. Give --lang one of: {', '.join(language_codes())}.")
    return Language(code)
