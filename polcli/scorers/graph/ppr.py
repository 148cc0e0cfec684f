"""Polarity PageRank (Scheible and Schütze, 2012): score records, and induce a lexicon."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from polcli.arrays import Floats
from polcli.errors import InputError, UsageError
from polcli.lexicon.entries import Role
from polcli.lexicon.matcher import Matcher
from polcli.records.atomic import replacing
from polcli.records.block import Block, Say
from polcli.records.fields import DEFAULT_LANGUAGE as ENGLISH
from polcli.records.fields import UNKNOWN_LANGUAGE
from polcli.records.scores import rounded, write_scores
from polcli.records.spool import Spool
from polcli.records.texts import TextSource
from polcli.scorers.graph.files import encode_lexicon, read_dictionary, read_graphs, shipped_graphs
from polcli.scorers.graph.joint import JointGraph, Ranks, Words
from polcli.scorers.graph.links import Links, WordGraph
from polcli.scorers.rules import Lexicons
from polcli.settings import PageRank
from polcli.text.reader import by_language, read_batch
from polcli.text.tagger import Tag

# With fewer graded entries, the seeds' excess of praise says more about the lexicon than about the collection.
TRUSTED_ENTRIES = 500
MOST_TRUST = 0.5  # even a large lexicon leans one way, and a long walk magnifies that
_DOCUMENTS_TO_BALANCE_BY = 10
_LEAST_RATIO = 1e-6


class _Seeds:
    def __init__(self, lexicons: Lexicons, english_only: bool) -> None:
        self._lexicons, self._shipped, self._english_only = lexicons, Lexicons(), english_only
        self.tokenizers = lexicons.tokenizers

    def matcher(self, code: str) -> Matcher:
        if self._english_only and code != ENGLISH:
            return self._shipped.matcher(code, frozenset(Role) - {Role.GRADED})
        return self._lexicons.matcher(code)

    def trust(self, code: str) -> float:
        return MOST_TRUST * min(1.0, np.count_nonzero(self.matcher(code).meanings.grade) / TRUSTED_ENTRIES)


def ppr(
    blocks: Iterable[Block], source: TextSource, lexicons: Lexicons, settings: PageRank, say: Say
) -> Iterator[Block]:
    word_graph = read_graphs(settings.graphs or shipped_graphs())
    dictionary = read_dictionary(settings.dictionary) if settings.dictionary else None
    # With a dictionary, a replacing lexicon is English, and other languages get seeds only through the dictionary.
    seeds, graph = _Seeds(lexicons, english_only=bool(dictionary and lexicons.replacing)), JointGraph(settings)
    with Spool() as spool:
        places: list[int] = []  # for each row of the graph, its record's place
        codes: list[str] = []  # and its language
        found = WordGraph(Counter)
        for block in blocks:
            for code, indices, part in by_language(block, source):
                batch = read_batch(part, source, lexicons.tokenizers[code])
                found[code].update(graph.add_documents(batch, seeds.matcher(code)))
                places += (len(spool) + indices).tolist()
                codes += [code] * len(indices)
            spool.append(block)
        ranked = [code for code, _ in Counter(sorted(codes)).most_common() if code != UNKNOWN_LANGUAGE]
        main = source.lang or next(iter(ranked), ENGLISH)
        languages = {main, *found}
        if dictionary:
            foreign = _dictionary_language([main, *ranked])
            graph.add_translations(*_ends(dictionary, ENGLISH, foreign, graph, seeds))
            languages.add(ENGLISH)
        for code in sorted(languages):
            adds_found = not settings.graphs and not (settings.paper and word_graph[code])
            if links := word_graph[code] + found.get(code, Counter()) if adds_found else word_graph[code]:
                counts = np.array(list(links.values()), dtype=np.float64)
                graph.add_word_links(*_ends(links, code, code, graph, seeds, Tag.ADJ), counts)
        ranks = graph.rank()
        say("{:,} positive and {:,} negative seeds".format(*np.count_nonzero(ranks.teleport, axis=0)))
        row_codes, scores = np.array(codes, dtype=str), np.zeros(len(spool))
        balances = not settings.paper or dictionary is not None
        for code in found:
            own = ranks.documents[row_codes == code]
            balance = _excess_of_praise(ranks, own) ** (1 - seeds.trust(code)) if balances else 1.0
            scores[np.array(places)[row_codes == code]] = _log_ratios(own, balance)
        if settings.words:
            balance = _excess_of_praise(ranks, ranks.documents[row_codes == main]) if balances else 1.0
            _write_words(settings.words, graph.terms.names[main], _log_ratios(ranks.terms, balance), say)
        for span, block in spool:
            write_scores(block, scores[span], np.abs(scores[span]))
            yield block


def _dictionary_language(commonest_first: list[str]) -> str:
    if (code := next((code for code in commonest_first if code != ENGLISH), None)) is None:
        raise UsageError("--dictionary translates English into another language, and no text is in one. Give --lang.")
    return code


def _ends(
    links: Links, first: str, second: str, graph: JointGraph, seeds: _Seeds, tag: Tag | None = None
) -> tuple[Words, Words]:
    return (
        graph.read_words([link.first for link in links], seeds.tokenizers[first], seeds.matcher(first), tag),
        graph.read_words([link.second for link in links], seeds.tokenizers[second], seeds.matcher(second), tag),
    )


def _excess_of_praise(ranks: Ranks, documents: Floats) -> float:
    """How many times more rank the positive run has: in the documents if there are enough, or else in its seeds."""
    weight = len(documents) / (len(documents) + _DOCUMENTS_TO_BALANCE_BY)
    in_documents, in_seeds = (
        sums[0] / sums[1] if sums.all() else 1.0 for sums in (documents.sum(axis=0), ranks.plain_teleport)
    )
    return float(in_documents**weight * in_seeds ** (1 - weight))


def _log_ratios(ranks: Floats, balance: float) -> Floats:
    """0 where no seed reaches, and finite where only one class does."""
    positive, negative = ranks[:, 0], ranks[:, 1] * balance
    floor = _LEAST_RATIO * np.maximum(positive, negative) + np.finfo(float).tiny
    return rounded(np.log(np.maximum(positive, floor) / np.maximum(negative, floor)))


def _write_words(path: Path, names: dict[int, str], scores: Floats, say: Say) -> None:
    grades = {word: float(scores[term]) for term, word in names.items() if scores[term]}
    if not grades:
        raise InputError(f"{path}: no seed is in the graph, so there is no lexicon to write. Give commoner seed words.")
    with replacing(path) as file:
        file.write(encode_lexicon(grades))
    say(f"{len(grades):,} words in {path}")
