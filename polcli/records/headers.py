"""What the name of a column says of it."""

import re
from collections.abc import Collection
from functools import cache, lru_cache
from unicodedata import normalize

from polcli.settings import lexicon_folder

LONGEST_NAME = 100
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_A-Za-z]+")
_ACCENT = re.compile("[\u0300-\u036f]")


@cache
def word_lists(name: str) -> dict[str, list[str]]:
    """The words of that file in every language, by role."""
    lists: dict[str, list[str]] = {}
    texts = (path.read_text(encoding="utf-8-sig") for path in sorted(lexicon_folder().glob(f"*/text/{name}")))
    for line in "\n".join(texts).splitlines():
        if line.strip() and not line.startswith("#"):
            role, *words = line.split()
            lists.setdefault(role, []).extend(words)
    return lists


@cache
def _roles_by_word() -> dict[str, str]:
    return {word: role for role, words in word_lists("headers.tsv").items() for word in words}


@lru_cache(4096)
def _parts(word: str, is_whole: bool = True) -> tuple[str, ...] | None:
    """The roles of the known words that are run together in this one, as in "reviewtext"."""
    roles = _roles_by_word()
    for end in range(len(word), 0, -1):
        if word[:end] in roles and (end > 2 or (is_whole and end == len(word)) or roles[word[:end]] == "fact"):
            more = word[end:]
            rest = () if more in ("", "s", "en") else _parts(more, False) or _parts(more.removeprefix("s"), False)
            if rest is not None:
                return roles[word[:end]], *rest
    return None


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(_ACCENT.sub("", normalize("NFKD", name[:LONGEST_NAME])))]


@lru_cache(4096)
def roles_of(name: str) -> tuple[str, ...]:
    """Of a name's words, in order, fillers aside."""
    return tuple(role for word in _words(name) for role in _parts(word) or ["unknown"] if role != "filler")


def names_a_summary(sheet: str) -> bool:
    return not set(_words(sheet)).isdisjoint(word_lists("sheets.tsv")["summary"])


def names_a_review(name: str) -> bool:
    """As "comments" or "Product Review" do, but not "review id" or "owner's reply"."""
    roles = roles_of(name)
    if len(name) > LONGEST_NAME or not roles or "reply" in roles:
        return False
    return {*roles} <= {"review", "word", "vague"} or (roles[-1] == "review" and len(roles) <= 3)


def plainly_names_a_review(name: str) -> bool:
    """By more than a vague word."""
    return names_a_review(name) and bool({"review", "word"} & {*roles_of(name)})


@lru_cache(4096)
def side_of(name: str) -> int:
    """1 for what the reviewer liked, -1 for what they did not, and else 0."""
    roles = roles_of(name.rpartition(".")[2] if " " not in name else name)
    if not roles or (roles[-1] == "fact" and len(roles) <= 3) or "reply" in roles:
        return 0
    return -1 if "cons" in roles or {"pros", "not"} <= {*roles} else int("pros" in roles)


def spelled_as_in(names: Collection[str], wanted: str) -> str | None:
    """Exports differ in letter case from one month to the next."""
    alike = (name for name in names if name.strip().casefold() == wanted.strip().casefold())
    return wanted if wanted in names else next(alike, None)
