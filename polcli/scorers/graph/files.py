"""Word graph files, bilingual dictionaries and induced lexicons."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from polcli.errors import InputError
from polcli.records.block import shown
from polcli.records.encoding import read_text
from polcli.scorers.graph.links import Link, Links, WordGraph

VERSION = 1
_HEADER = re.compile(r"# pol-graph version (\S+) language (\S+)\s*")
_LINK = re.compile(r"(\S+)\t(\S+)\t([1-9]\d{0,14})\s*", re.ASCII)


def shipped_graphs() -> list[Path]:
    return sorted(Path(__file__).parent.glob("*.graph"))


def encode_graph(graph: WordGraph) -> bytes:
    lines = []
    for code, links in sorted(graph.items()):
        lines.append(f"# pol-graph version {VERSION} language {code}\n")
        lines += (f"{first}\t{second}\t{count}\n" for (first, second), count in sorted(links.items()))
    return "".join(lines).encode()


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    return ((number, line) for number, line in enumerate(read_text(path).splitlines(), 1) if line.strip())


def read_graphs(paths: Iterable[Path]) -> WordGraph:
    """Counts add up, across files and across the sections of one."""
    graph = WordGraph(Counter)
    for path in paths:
        links = None
        for number, line in _lines(path):
            if line.startswith("#"):
                if header := _HEADER.fullmatch(line):
                    if header[1] != str(VERSION):
                        raise InputError(f"{path}:{number}: a graph of version {header[1]}. Run pol-graph again.")
                    links = graph[header[2]]
            elif links is None:
                break
            elif link := _LINK.fullmatch(line):
                links[Link(*sorted(link.group(1, 2)))] += int(link[3])
            else:
                raise InputError(
                    f"{path}:{number}: {shown(line)} is not two words and a count, with tabs between. Mend the line."
                )
        if links is None:
            raise InputError(f"{path}: not a word graph. Make one with pol-graph.")
    return graph


def read_dictionary(path: Path) -> Links:
    """Each English word with each of its translations. Phrases are left out, since they are no nodes."""
    pairs = []
    for number, line in _lines(path):
        if not line.startswith("#"):
            english, tab, rest = line.lower().partition("\t")
            if not tab:
                raise InputError(f"{path}:{number}: {shown(line)} has no tab. Write English, a tab, and a translation.")
            pairs.append(Link(english.strip(), rest.partition("\t")[0].strip()))
    links = Counter({pair: 1 for pair in pairs if pair.first.isalpha() and pair.second.isalpha()})
    if not links:
        raise InputError(f"{path}: no pair of words. Write English, a tab, and a translation on each line.")
    return links


def encode_lexicon(grades: dict[str, float]) -> bytes:
    """The most positive word first."""
    lines = (f"{word}\t{grades[word]:+f}\n" for word in sorted(grades, key=lambda word: (-grades[word], word)))
    return "".join(["# Induced by pol-ppr. A grade is the log ratio of the word's two ranks.\n", *lines]).encode()
