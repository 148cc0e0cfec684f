# cython: language_level=3
"""Rewrite a text so that it can be cut into tokens."""

import html
import re
from collections.abc import Callable
from operator import call
from unicodedata import normalize

import cython

BREAK_MARK = "\u2029"  # the word that stands between sentences
# What the end of a paragraph is rewritten as. BREAK_MARK would double the bytes of an ASCII text.
HARD_BREAK = " \x7f "
_HASHTAG_SO_FAR = re.compile(r"#[^\W\d_]\w*\Z")
_LONGEST_HASHTAG = 100


class Rewrite:
    """It is slow, so it is made only where a quick test has found work for it."""

    def __init__(self, pattern: str, replacement: str | Callable[[re.Match[str]], str]) -> None:
        self.pattern, self.replacement = re.compile(pattern), replacement

    def __call__(self, text: str) -> str:
        return self.pattern.sub(self.replacement, text)


class Replace(Rewrite):
    """Padded with spaces to the old length, so that nothing moves."""

    def __init__(self, old: str, new: str) -> None:
        super().__init__(re.escape(old), new)
        self._old, self._new = old, new.ljust(len(old))

    def __call__(self, text: str) -> str:
        """As str.replace, which is slower since it can't skip to the first character."""
        old: str = self._old
        new: str = self._new
        parts, first = [], old[:1]
        done: cython.Py_ssize_t = 0
        found: cython.Py_ssize_t = text.find(first)
        while found >= 0:
            if text.startswith(old, found):
                parts.append(text[done:found])
                done = found + len(old)
            found = text.find(first, max(found + 1, done))
        parts.append(text[done:])
        return new.join(parts)


def _entity(match: re.Match[str]) -> str:
    return html.unescape(f"&{match[1]};")


def _composed(match: re.Match[str]) -> str:
    return normalize("NFC", match[0])


def _space_in_hashtag(match: re.Match[str]) -> str:
    place = match.start()
    return " " if _HASHTAG_SO_FAR.search(match.string, max(place - _LONGEST_HASHTAG, 0), place) else match[0]


def _emoji(match: re.Match[str]) -> str:
    from emoji import emojize  # slow to import, and few collections need it

    return emojize(match[0], language="alias")


_BLOCK_TAG = r"</?(?i:br|p|div|li|ul|ol|tr|td|h[1-6]|hr|blockquote)(?:[\s/][^<>]{0,2000})?>"
# An attribute needs its "=": "<not worth it>" is text.
_INLINE_TAG = (
    r"<(?:/?(?i:[abisu]|em|strong|span|font|img|small|big|su[bp]|code|pre|table|tbody|html|body|center|mark)\s{0,9}/?"
    r"|[A-Za-z][\w:-]{0,30}\s{1,9}[\w:-]{1,40}=[^<>]{0,2000}|/[A-Za-z][\w:]{0,30}|!--[^<>]{0,2000}--)>"
)
_ENTITIES = Rewrite(r"&(?:amp;)*(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|\w{2,10});", _entity)
_COMMONEST_TAG = Replace("<br />", HARD_BREAK)
_BLOCK_TAGS = Rewrite(_BLOCK_TAG, HARD_BREAK)
_INLINE_TAGS = Rewrite(_INLINE_TAG, " ")
_BB_INLINE_TAGS = Rewrite(
    r"\[/?(?i:[biu]|url|img|spoiler|noparse|code|colou?r|size|center)(?:=[^\[\]]{0,2000})?\]", " "
)
# What is struck out or quoted is not what the writer says.
_BB_DISOWNED = Rewrite(r"(?i)\[(strike|s|quote)(?:=[^\[\]]{0,200})?\][^\[]{0,5000}\[/\1\]", " ")
_BB_BLOCK_TAGS = Rewrite(r"\[/?(?i:h[1-6r]|o?list|\*|table|t[rdh]|quote|p)(?:=[^\[\]]{0,200})?\]", HARD_BREAK)
_COLOUR_CODES = Rewrite(r"\x1b\[[0-9;]{0,40}m", "")  # from a terminal
# A line that goes on in lower case was only wrapped.
_LINE_ENDS = Rewrite(r"\n(?![ \t]{0,8}[a-zß-ÿ])", HARD_BREAK)
_BACKTICKS = Replace("`", "'")
_BREAKS = Replace(HARD_BREAK.strip(), BREAK_MARK)
_JOINING = "\u0300-\u036f\u1160-\u11ff\u3099\u309a"
_INVISIBLE = "\u00ad\u200b\u200c\u200e\u200f\u2060\ufeff\x80-\x9f"
# Each with the characters that it has work for, which are far quicker to look for.
_BEYOND_ASCII = {
    "\ud800-\udfff": Rewrite("[\ud800-\udfff]", ""),  # half an emoji
    "™’‘ʼ´\x92": Rewrite("â€™|[’‘ʼ´\x92]", "'"),
    _INVISIBLE: Rewrite(f"[{_INVISIBLE}]", ""),
    _JOINING: Rewrite(rf"\S[{_JOINING}]{{1,30}}", _composed),
}
_ANY_BEYOND_ASCII = re.compile(f"[{''.join(_BEYOND_ASCII)}]")
_CLUED = [(re.compile(f"[{clues}]"), rewrite) for clues, rewrite in _BEYOND_ASCII.items()]
_HUMPS = Rewrite("(?<=[a-z])(?=[A-Z])|_", _space_in_hashtag)
_EMOJI_CODES = Rewrite(r":(?<![^\W_]:)(?:[a-z][a-z0-9_-]{1,60}|[+-]1|100):", _emoji)
# A link's text, scraped with no space before it: "uselessREAD MORE".
_GLUED = Rewrite(r"(?<![\w/.@=#-])([A-Za-z][a-z]{3,30})(?=[A-Z][A-Za-z]{2})", lambda match: match[0] + " ")

Apply = Callable[[Rewrite, str], str]


def strip_markup(text: str, apply: Apply = call) -> str:
    """Replace HTML, BBCode and line ends by the characters and sentence breaks that they stand for."""
    if "&" in text:
        text = apply(_ENTITIES, text)
    if "<" in text:
        text = apply(_COMMONEST_TAG, text)
    if "<" in text:
        text = apply(_BLOCK_TAGS, text)
    if "<" in text:
        text = apply(_INLINE_TAGS, text)
    if "[" in text:
        if "\x1b" in text:
            text = apply(_COLOUR_CODES, text)
        if "[/" in text or "[*]" in text:
            for rewrite in (_BB_INLINE_TAGS, _BB_DISOWNED, _BB_BLOCK_TAGS):
                text = apply(rewrite, text)
    return apply(_LINE_ENDS, text) if "\n" in text else text


def respell(text: str, apply: Apply = call) -> str:
    """Without invisible characters, with one kind of apostrophe, with emoji for their codes, and with words apart.

    Nothing here looks past a space, so a text may be respelled whole or in chunks.
    """
    if not text.isascii() and _ANY_BEYOND_ASCII.search(text):
        for clue, rewrite in _CLUED:
            text = apply(rewrite, text) if clue.search(text) else text
    if "`" in text:
        text = apply(_BACKTICKS, text)
    if "\x7f" in text:
        text = apply(_BREAKS, text)
    if ":" in text:
        text = apply(_EMOJI_CODES, text)
    if _has_late_hump(text):
        text = apply(_GLUED, text)
    return apply(_HUMPS, text) if "#" in text else text


@cython.cfunc
def _has_late_hump(text: str) -> cython.bint:
    """Whether a capital directly follows three small letters."""
    char: cython.Py_UCS4
    run: cython.int = 0
    is_found: cython.bint = False
    for char in text:
        is_found |= (char >= "A") & (char <= "Z") & (run >= 3)
        run = (run + 1) * ((char >= "a") & (char <= "z"))
    return is_found


def respell_lines(lines: str) -> str:
    """Each ends in a line feed. Few need it, and the rest are not even made into strings."""
    parts = []
    done: cython.Py_ssize_t = 0
    start: cython.Py_ssize_t = 0
    position: cython.Py_ssize_t
    is_odd: cython.bint = False
    last: cython.Py_UCS4 = " "
    for position in range(len(lines)):
        char: cython.Py_UCS4 = lines[position]
        is_odd |= (
            char >= "\x7f"
            or char in "`#"
            or (last == ":" and char != "\n")
            or ("a" <= last <= "z" and "A" <= char <= "Z")
        )
        last = char
        if char == "\n":
            if is_odd:
                parts += [lines[done:start], respell(lines[start:position])]
                done = position
            start, is_odd = position + 1, False
    return "".join([*parts, lines[done:]])


def one_line(text: str) -> str:
    """For people or a teacher to read: without markup, and with single spaces."""
    return " ".join(strip_markup(text).replace(HARD_BREAK, " ").split())
