"""Read a Universal Dependencies treebank."""

import gzip
from pathlib import Path

Sentence = tuple[list[str], list[str]]


def read_treebank(path: Path) -> list[Sentence]:
    """Each sentence's tokens and tags."""
    sentences = []
    for paragraph in gzip.decompress(path.read_bytes()).decode().split("\n\n"):
        rows = [line.split("\t") for line in paragraph.split("\n") if line.split("\t")[0].isdigit()]
        if rows:
            sentences.append(([row[1].replace(" ", "_") for row in rows], [row[3] for row in rows]))
    return sentences
