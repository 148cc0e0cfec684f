"""Name the language of a text that our word lists can't place, with the Compact Language Detector."""

import re
from functools import cache
from unicodedata import normalize

import pycld2

from polcli.records.fields import UNKNOWN_LANGUAGE

CHARACTERS_READ = 600
_LEAST_PERCENT = 70
_NOT_TEXT = re.compile(r"(?:[@<&]|https?:|www\.)\S+")
_LATIN_LETTERS = re.compile("[A-Za-z\xc0-\u036f\u1e00-\u1eff]+")
_OTHER_LETTERS = re.compile(r"[^\W\d\x00-\u036f\u1e00-\u1eff]+")
# Of those in the Latin script. The detector knows many more, but mostly finds them in slang and slips of the pen.
_LIKELY = frozenset(
    "af az bs ca cs cy da de en es et eu fi fr gl hr hu id is it lt lv ms mt nl no pl pt ro sk sl sq sr sv sw "  # noqa: SIM905
    "tl tr uz vi".split()
)
_OUR_CODES = {"iw": "he", "jw": "jv", "nn": "no", "un": UNKNOWN_LANGUAGE, "xx": UNKNOWN_LANGUAGE}


def in_other_script(text: str) -> str | None:
    """None unless a quarter of its letters are of another script than the Latin, in which names of products stay."""
    if not _OTHER_LETTERS.search(text, 0, CHARACTERS_READ):
        return None
    text = normalize("NFKC", text[:CHARACTERS_READ])  # bold and wide letters are Latin
    if 3 * len("".join(_OTHER_LETTERS.findall(text))) < len("".join(_LATIN_LETTERS.findall(text))):
        return None
    return _code(pycld2.detect(_printable(_LATIN_LETTERS.sub("", text)), isPlainText=True, bestEffort=True)[2][0][1])


def in_latin_script(text: str, guesses: bool) -> str | None:
    """None if the detector is not sure, unless it `guesses`."""
    text = _printable(_NOT_TEXT.sub("", text[:CHARACTERS_READ]))
    is_reliable, _, ((_, code, percent, _), *_) = pycld2.detect(text, isPlainText=True, bestEffort=guesses)
    code = _code(code)
    return code if (is_reliable or guesses) and percent >= _LEAST_PERCENT and code in _LIKELY else None


def _printable(text: str) -> str:
    """The detector refuses control characters."""
    return text if text.isprintable() else "".join(filter(str.isprintable, " ".join(text.split())))


@cache
def _code(detectors: str) -> str:
    code = detectors.partition("-")[0]
    return _OUR_CODES.get(code, code)


@cache
def names() -> dict[str, str]:
    """In English, by code."""
    listed = {_code(code): name.replace("_", " ").title() for name, code in reversed(pycld2.LANGUAGES)}
    return listed | {"zh": "Chinese", "no": "Norwegian", "nb": "Norwegian", UNKNOWN_LANGUAGE: "an unknown language"}


def name_of(code: str) -> str:
    return names().get(code, code)
