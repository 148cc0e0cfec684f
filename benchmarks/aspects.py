"""The tables of docs/accuracy.md on aspects and changes. SPLIT=tune measures the aspects on the tune sets instead."""

import os
from collections import Counter
from datetime import date, timedelta
from typing import Any

import numpy as np

import polcli
from benchmarks.corpora import Record, corpus, data_path, shuffled, unlabelled
from benchmarks.tables import table

SPLIT = os.environ.get("SPLIT", "test")
TERM_SETS = ["restaurants", "laptops", "mams"]
CATEGORIES = {"food", "service", "price", "ambience"}
# For each set: complaints that are not otherwise common in it, and their topics.
PLANTED = {
    "lounges": [("My luggage was lost.", "baggage"), ("The wifi kept dropping.", "wifi")],
    "clothing": [("The delivery took far too long.", "delivery"), ("The zipper broke at once.", "fastenings")],
    "employers": [("The parking is awful.", "parking"), ("The elevator is always broken.", "elevator")],
    "apps_uber": [("There are too many ads.", "ads"), ("The customer service was useless.", "customer service")],
    "cars_ford": [("The ashtray is flimsy.", "ashtray"), ("My refund never came.", "refunds and returns")],
}
SHUFFLES = 20


def judged_terms(record: Record) -> list[Record]:
    return [item for item in record["aspects"] if item["term"] and item["gold"] != "conflict"]


def _analysed(name: str, given: bool = False, **options: Any) -> list[tuple[Record, list[Record]]]:
    """Each measured record with its aspects. The tune sentences are always in the pool."""
    measured = corpus(f"aspects/{SPLIT}/{name}")
    pool = measured + corpus(f"aspects/tune/{name}") * (SPLIT != "tune")
    records = [
        {"text": r["text"], "spans": [{"start": t["start"], "end": t["end"]} for t in judged_terms(r)]} for r in pool
    ]
    found = polcli.aspects(records, terms="spans" if given else None, **options)
    return [(record, result["pol_aspects"]) for record, result in zip(measured, found, strict=False)]


def _f1(pairs: list[tuple[set[Any], set[Any]]]) -> list[float]:
    """Precision, recall and F1, from pairs of what is true and what was found."""
    right, true, found = np.sum([[len(gold & own), len(gold), len(own)] for gold, own in pairs], axis=0).tolist()
    return [100 * right / found, 100 * right / true, 200 * right / (true + found)]


def aspect_polarity() -> None:
    def row(name: str) -> list[Any]:
        pairs = [
            (term["gold"], item["label"])
            for record, items in _analysed(name, given=True)
            for term, item in zip(judged_terms(record), items, strict=True)
        ]
        majority = max(Counter(gold for gold, _ in pairs).values()) / len(pairs)
        return [name, len(pairs), 100 * majority, 100 * float(np.mean([gold == own for gold, own in pairs]))]

    rows = map(row, [*TERM_SETS, "restaurants_es"])
    table("Polarity of given terms", ["", "terms", "commonest class", "`pol-aspects --terms`"], rows)


def aspect_terms() -> None:
    def spans(items: list[Record]) -> set[tuple[int, int]]:
        return {(item["start"], item["end"]) for item in items if item["term"]}

    def rows(name: str) -> list[list[Any]]:
        found = _analysed(name)
        explicit = [(spans(r["aspects"]), spans([i for i in items if "implicit" not in i])) for r, items in found]
        every = [(spans(r["aspects"]), spans(items)) for r, items in found]
        return [[f"{name}: terms", *_f1(explicit)], [f"{name}: terms, with the implicit ones", *_f1(every)]]

    categories = [
        ({term["category"] for term in record["aspects"]} & CATEGORIES, {item["topic"] for item in items} & CATEGORIES)
        for record, items in _analysed("restaurants", topics=data_path("cases/topics/restaurants.tsv"))
    ]
    cells = [*rows("restaurants"), *rows("laptops"), ["restaurants: four topics of a file", *_f1(categories)]]
    table("Finding terms and topics", ["", "precision", "recall", "F1"], cells)


def aspect_ratings() -> None:
    name, topics = (
        ("lounges", ["comfort", "staff", "food"]) if SPLIT == "tune" else ("flights", ["seat", "crew", "food"])
    )
    records = corpus("tune/lounges" if SPLIT == "tune" else "aspects/test/flights")
    found = polcli.aspects(unlabelled(records), topics=data_path(f"cases/topics/{name}.tsv"))

    def columns(topic: str) -> Any:
        """For each review that rates the topic other than 3: that rating's sign, ours, and the whole review's."""
        return np.sign(
            [
                (
                    rating - 3,
                    round(sum(item["score"] for item in result["pol_aspects"] if item["topic"] == topic), 6),
                    (record["gold"] == "positive") - (record["gold"] == "negative"),
                )
                for record, result in zip(records, found, strict=True)
                if (rating := (record["ratings"] or {}).get(topic)) not in (None, 3)
            ]
        ).T

    def row(label: str, rated: Any, own: Any, whole: Any) -> list[Any]:
        is_right, against = (rated == own)[own != 0], (rated == -whole)[own != 0]
        return [
            label,
            len(own),
            100 * float((own != 0).mean()),
            100 * is_right.mean(),
            int(against.sum()),
            100 * is_right[against].mean(),
        ]

    each = {topic: columns(topic) for topic in topics}
    rows = [row(topic, *own) for topic, own in each.items()] + [row("all three", *np.hstack(list(each.values())))]
    header = ["", "ratings", "with a score", "sign agrees", "against the overall rating", "sign agrees there"]
    table(f"Passengers' ratings of {name}", header, rows)


def _dated(records: list[Record], seed: int) -> list[Record]:
    """In random order over twelve months."""
    first, records = date(2024, 1, 1), shuffled(records, seed)
    return [r | {"date": str(first + timedelta(366 * n // len(records)))} for n, r in enumerate(records)]


def changes() -> None:
    def first_change(records: list[Record], complaint: str, seed: int) -> str | None:
        dated = _dated(records, seed)
        for record in [record for record in dated if record["date"] >= "2024-12"][::10]:
            record["text"] = f"{record['text'].rstrip('. ')}. {complaint}"
        found = polcli.report(polcli.label(dated).records, date="date", period="month")["changes"]
        return found[0]["topic"] if found else None

    def row(name: str) -> list[Any]:
        records = [{"text": r["text"], "group": r["id"][-1]} for r in shuffled(corpus(f"tune/{name}"))[:4000]]
        firsts = [first_change(records, text, seed) == topic for text, topic in PLANTED[name] for seed in range(2)]
        analysed = polcli.aspects(polcli.label(records).records)
        reports = (polcli.report(_dated(analysed, seed), date="date", by="group") for seed in range(SHUFFLES))
        quiet = sum(not report["changes"] for report in reports)
        return [name, len(records) // 12, f"{sum(firsts)} of {len(firsts)}", f"{quiet} of {SHUFFLES}"]

    header = ["", "reviews a month", "the planted complaint comes first", "no change with shuffled dates"]
    table("Changes", header, map(row, PLANTED))
