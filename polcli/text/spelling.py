"""Where tokens start and end, and the word that each stands for."""

import html
import re
from collections.abc import Callable, Sequence
from itertools import chain, islice, product
from unicodedata import normalize

import numpy as np

from polcli.text.language import Language

BREAK_MARK = "\u2029"
SENTENCE_ENDS = ".!?…。！？"
CLOSERS = "\"')]”»"

_BLOCK_TAG = re.compile(r"<br />|</?(?i:br|p|div|li|ul|ol|tr|td|h[1-6]|hr|blockquote)(?:[\s/][^<>]{0,2000})?>")
# An attribute needs its "=": "<not worth it>" is text.
_INLINE_TAG = re.compile(
    r"<(?:/?(?i:[abisu]|em|strong|span|font|img|small|big|su[bp]|code|pre|table|tbody|html|body|center|mark)\s{0,9}/?"
    r"|[A-Za-z][\w:-]{0,30}\s{1,9}[\w:-]{1,40}=[^<>]{0,2000}|/[A-Za-z][\w:]{0,30}|!--[^<>]{0,2000}--)>"
)
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|\w{2,10});")
# A line that goes on in lower case was only wrapped.
_LINE_END = re.compile(r"\n(?![ \t]{0,8}[a-zß-ÿ])")
_APOSTROPHE = re.compile("[’‘ʼ´`\x92]")
_INVISIBLE = re.compile("[\u00ad\u200b\u200c\u200e\u200f\u2060\ufeff\x7f-\x9f]")
_HASHTAG = re.compile(r"#[^\W\d_]\w*")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|_")
_ELONGATED = re.compile(r"([^\W\d_])\1\1+")
_REPEATED_MOUTH = re.compile(r"([()\[\]dp3*-])\1+$")
_MOST_SPELLINGS = 16
_LONGEST_WORD = 100
_OFTEN_DOUBLED = frozenset("flmnprst")

_LETTER = r"[^\W\d_]"
_WORD_PART = r"(?:[^\W_]|[\u0300-\u036f\u0900-\u0963\u0e31-\u0e4e])"


def strip_markup(text: str) -> str:
    """Replace HTML and line ends by the characters and sentence breaks that they stand for."""
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]};"), text)
    if "<" in text:
        text = _BLOCK_TAG.sub(f" {BREAK_MARK} ", text)
    if "<" in text:
        text = _INLINE_TAG.sub(" ", text)
    if "\n" in text:
        text = _LINE_END.sub(f" {BREAK_MARK} ", text)
    return text


def token_finder(language: Language) -> Callable[[str], list[str]]:
    """A function that cuts tab-separated chunks into tokens, the tabs among them. Every branch takes linear time."""

    def either(forms: Sequence[str]) -> str:
        return f"(?i:{'|'.join(map(re.escape, forms))})" if forms else "(?!)"

    clitic = rf"{either(language.clitics)}(?!\w)"
    branches = [
        # The commonest tokens come first, for speed.
        r"[A-Za-z]{2,}+(?=[\t,!?)\"]|'s\t|[:;]\t)|[\t,\"(]|\.(?=\t)|'s(?=\t)|[!?)](?=\t)",
        rf"(?=\w{{1,8}}+\.){either(language.abbreviations)}\.(?!\.)",
        r"[A-Za-z]{2,}+(?:(?=\.[\t.\")])|-(?=[A-Za-z]++[\t,]))",
        r"(?i:https?://|www\.)[^\s<>\"]*[^\s<>\".,;:!?)']",
        r"\w[\w.+-]{0,40}@\w[\w-]{0,40}(?:\.[a-z]{2,10})+|\w[\w-]{0,40}\.(?:com|org|net)\b|@\w+",
        r"(?:>?[:;=]'?-?(?:\)+|\(+|\]+|\[+|[/|*\\])(?![\w/])|(?<!\d)[:;]-?[DdPpOo]+\b|[:;]-?(?:\)+|\(+)(?=[A-Z]))",
        r"</?3+(?![\w.])|\^_*\^|-_+-|\b[xX]D+\b|\bT_T\b",
        r"(?:[A-Za-z]\.){2,6}(?!\w)",
        r"\d+(?:[.,:]\d+)*+(?:(?:st|nd|rd|th|s)\b)?(?:-(?=\w))?",
        rf"{either(language.elisions)}(?={_LETTER})|{clitic}|{_LETTER}{{1,40}}?(?={clitic})",
        rf"#?{_LETTER}{_WORD_PART}*+(?:(?!{clitic})'{_LETTER}++)*+(?:-(?=\w))?",
        rf"[{SENTENCE_ENDS}]+|-+|\*+|_+|\$+|{BREAK_MARK}",
        r"[^\s\ufe0f\u200d](?:[\ufe0f\U0001f3fb-\U0001f3ff]|\u200d\S){0,12}",
    ]
    find_all = re.compile("|".join(branches)).findall

    def find_tokens(chunks: str) -> list[str]:
        chunks = normalize("NFC", chunks).replace("â€™", "'")
        chunks = _INVISIBLE.sub("", _APOSTROPHE.sub("'", chunks))
        return find_all(_HASHTAG.sub(lambda tag: _CAMEL_HUMP.sub(" ", tag[0]), chunks))

    return find_tokens


def words_of(tokens: Sequence[str], language: Language, known: Callable[[list[str]], set[str]]) -> list[str]:
    """The word that each token stands for: lower case, without its hyphen, hash or elongation."""
    lines = "\n".join(tokens).lower()
    words = [word if word.isascii() and word.isalnum() else _plain(word) for word in lines.split("\n")]
    if stretched := {index: _shorter_spellings(words[index]) for index in lines_with_a_triple(lines)}:
        real = known(list(chain(*stretched.values())))
        for index, spellings in stretched.items():
            words[index] = next(filter(real.__contains__, spellings), spellings[-1])
    return list(map(language.words.get, words, words))


def lines_with_a_triple(lines: str) -> list[int]:
    codes = np.frombuffer(lines.encode("utf-32-le", errors="replace"), dtype="<u4")
    triples = np.flatnonzero((codes[2:] == codes[1:-1]) & (codes[2:] == codes[:-2]))
    return sorted(set(np.searchsorted(np.flatnonzero(codes == ord("\n")), triples).tolist()))


def _plain(token: str) -> str:
    if token.isascii() and (stem := token.removesuffix("-")).isalnum():
        return stem
    first = token[:1]
    if first.isalnum() or (first == "#" and len(token) > 1):
        is_address = "://" in token or token.startswith("www.")
        return "<url>" if is_address else normalize("NFKC", token).lower().strip("#-").replace(" ", "")
    if first == "@" and len(token) > 1:
        return "<name>"
    if first and first in SENTENCE_ENDS:
        return "?" if "?" in token else "!" if "!" in token else "." if token in (".", "。") else "..."
    if first and first in "“”„«»":
        return '"'
    # An emoji loses its skin tone and whatever is joined to it.
    return _REPEATED_MOUTH.sub(r"\1", token[:_LONGEST_WORD]) if first.isascii() else first


def _shorter_spellings(word: str) -> list[str]:
    """With each run of three or more cut to two letters or one. The last is the guess if none is a known word."""
    parts = _ELONGATED.split(word[:_LONGEST_WORD])
    choices = [(part * 2, part) if index % 2 else (part,) for index, part in enumerate(parts)]
    spellings = ["".join(choice) for choice in islice(product(*choices), _MOST_SPELLINGS)]
    usual = "".join(choice[0] if choice[-1] in _OFTEN_DOUBLED else choice[-1] for choice in choices[:-2])
    return [*spellings, usual + "".join(parts[-2:])]
