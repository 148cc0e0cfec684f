"""The accuracy tables on telling languages apart, and on a feed that mixes them."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import polcli
from benchmarks.corpora import ENGLISH_TUNE_SETS, OTHER_LANGUAGES, Record, corpus, shuffled, unlabelled, with_gold
from benchmarks.field import read_cases
from benchmarks.tables import table
from polcli.text.identifier import Identifier
from polcli.text.language import language_codes

SHORTEST = 31  # in characters
ITALIAN = "model-written Italian"
FEED = {
    "en": "tune/blitzer_apparel",
    "de": "test/webis_books_de",
    "es": "tune/steam_es",
    "fr": "tune/webis_books_fr",
    "it": ITALIAN,
    "nl": "tune/bank_nl",
    "pt": "tune/products_pt",
}
Teller = Callable[[list[str]], list[str]]


def _records(name: str) -> list[Record]:
    if name != ITALIAN:
        return corpus(name)
    records = read_cases(Path(__file__).parents[1] / "tests" / "data" / "reviews-it.jsonl")
    return [record | {"id": number} for number, record in enumerate(records)]


def _balanced(labelled: list[Record], records: list[Record]) -> float:
    return 50 * float(sum(each["recall"] for each in polcli.evaluate(with_gold(labelled, records))["classes"].values()))


def languages() -> None:
    feed = shuffled([record | {"set": name} for name in FEED.values() for record in _records(name)])
    labelled = list(zip(polcli.label(unlabelled(feed)).records, feed, strict=True))

    def row(name: str, lang: str) -> list[Any]:
        records, texts = _records(name), unlabelled(_records(name))
        runs = polcli.score(texts), polcli.label(texts, lang=lang).records, polcli.label(texts).records
        own = [pair for pair in labelled if pair[1]["set"] == name]
        in_feed = _balanced([pair[0] for pair in own], [pair[1] for pair in own]) if own else ""
        return [name, lang, len(records), *(_balanced(run, records) for run in runs), in_feed]

    sets = {name: lang for lang, name in FEED.items()}
    sets |= {f"tune/{name}": lang for lang, names in OTHER_LANGUAGES.items() for name in names}
    header = ["", "language", "reviews", "rules alone", "`pol-label --lang`", "`pol-label`", "in the mixed feed"]
    table("Other languages", header, (row(*each) for each in sorted(sets.items(), key=lambda each: each[1])))


def english_with_detection() -> None:
    def row(name: str) -> list[Any]:
        records = corpus(f"tune/{name}")
        given, told = (polcli.label(unlabelled(records), lang=lang).records for lang in ("en", "auto"))
        others = [record["pol_lang"] for record in told if record["pol_lang"] != "en"]
        unread = sum(code not in language_codes() for code in others)

        def accuracies(codes: set[str]) -> list[float]:
            pairs = (zip(with_gold(run, records), told, strict=True) for run in (given, told))
            return [
                100 * polcli.evaluate([r for r, own in run if own["pol_lang"] in codes])["accuracy"] for run in pairs
            ]

        before, after = accuracies({"en", *others})
        return [
            name,
            len(others) - unread,
            unread,
            before,
            after - before,
            np.diff(accuracies(set(language_codes())))[0],
        ]

    header = ["", "in our other languages", "in none of ours", "`--lang en`", "change", "change in our languages"]
    table("English sets, with detection", header, map(row, ENGLISH_TUNE_SETS))


def _peers() -> dict[str, Teller]:
    import pycld2
    from lingua import IsoCode639_1, LanguageDetectorBuilder

    codes = map(IsoCode639_1.from_str, language_codes())
    lingua = LanguageDetectorBuilder.from_iso_codes_639_1(*codes).with_preloaded_language_models().build()

    def by_lingua(text: str) -> str:
        found = lingua.detect_language_of(text)
        return found.iso_code_639_1.name.lower() if found else ""

    return {
        "CLD2": lambda texts: [
            pycld2.detect("".join(filter(str.isprintable, text)), bestEffort=True)[2][0][1] for text in texts
        ],
        "Lingua, told the seven": lambda texts: list(map(by_lingua, texts)),
    }


def identification() -> None:
    """A set's language is the truth, but for the texts that both peers agree are in another."""
    sets = [*FEED.items(), ("es", "aspects/test/restaurants_es"), ("nl", "aspects/tune/restaurants_nl")]
    sets.append(("en", "test/huliu_sentences"))
    feed = shuffled([r | {"lang": lang} for lang, name in sets for r in _records(name) if len(r["text"]) >= SHORTEST])
    texts, truth = [" ".join(record["text"].split()) for record in feed], np.array([record["lang"] for record in feed])
    found, seconds = {}, {}
    for name, tell in ({"polcli": Identifier().languages} | _peers()).items():
        tell(texts[:100])
        start = time.perf_counter()
        found[name], seconds[name] = np.array(tell(texts)), time.perf_counter() - start
    first, second = list(found.values())[1:]
    counts = (first != second) | (first == truth)
    groups = [*(counts & (truth == lang) for lang in FEED), counts, slice(None)]
    rows = (
        [name, *(100 * (own == truth)[which].mean() for which in groups), f"{len(texts) / seconds[name]:,.0f}"]
        for name, own in found.items()
    )
    title = f"Telling the language of {len(texts):,} texts, {(~counts).sum()} of them not in their set's"
    table(title, ["", *FEED, "all", "with those counted wrong", "texts a second"], rows)
