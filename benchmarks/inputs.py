"""Write any number of reviews as JSONL. Usage: python -m benchmarks.inputs short|long|mixed|feed COUNT

They come from every English corpus, and for `feed` from the others too. Once those run out they come round again, each
with a new typing slip, so that the vocabulary goes on growing as it would in real text.
"""

import random
import string
import sys
from itertools import cycle, islice

import msgspec

from benchmarks.corpora import corpus, data_path

FOREIGN = ("_de", "_es", "_fr", "_nl", "_pt")
LENGTHS = {"short": range(200), "long": range(600, 1 << 30), "mixed": range(1 << 30), "feed": range(1 << 30)}


def main(kind: str, count: int) -> None:
    names = [f"{path.parent.name}/{path.name.split('.')[0]}" for path in sorted(data_path("corpora").glob("*/*.gz"))]
    names = [name for name in names if kind == "feed" or not name.endswith(FOREIGN)]
    records = [record for name in names for record in corpus(name) if len(record["text"]) in LENGTHS[kind]]
    chance = random.Random(0)
    chance.shuffle(records)
    for number, record in enumerate(islice(cycle(records), count)):
        text = record["text"]
        if number >= len(records):
            place = chance.randrange(len(text) + 1)
            text = text[:place] + chance.choice(string.ascii_lowercase) + text[place:]
        sys.stdout.buffer.write(msgspec.json.encode({"id": number, "text": text, "gold": record["gold"]}) + b"\n")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
